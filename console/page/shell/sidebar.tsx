import { Fragment, type MouseEvent, type ReactNode } from "react";
import { useRoute } from "wouter";
import { useRead } from "../api.ts";
import { Button, Icon, links, useSession, type IconName } from "../components/index.ts";
import { usePath } from "../hooks/use-address.ts";

const VIEWS: [label: string, icon: IconName, link: (dataset: string) => string][] = [
  ["Pipeline", "pipeline", links.pipeline],
  ["Checkpoints", "seal", links.checkpoint],
  ["Disputes", "flag", links.disputes],
  ["Runs", "terminal", links.runs],
  ["Results", "chart", links.results],
];

/** With more datasets than this, only the one in view lists its pages. */
const MOST_UNFOLDED = 3;

const SIDEBAR = "sidebar";

/** In a narrow window it stands in for the sidebar, and opens that over the page. */
export function TopBar(): ReactNode {
  const { workspace, signer } = useSession();
  return (
    <header className="top-bar">
      <Button kind="quiet" popoverTarget={SIDEBAR}>
        <Icon name="menu" /> Menu
      </Button>
      <strong className="truncate">{workspace.name}</strong>
      <small className="faint truncate push">{signer ?? "Read only"}</small>
    </header>
  );
}

function closeAfterLink({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  if (target instanceof Element && target.closest("a")) currentTarget.togglePopover(false);
}

export function Sidebar(): ReactNode {
  const { workspace, signer, cannotSign } = useSession();
  const datasets = useRead("GET /api/datasets", {}).data?.datasets ?? [];
  const [, inView] = useRoute("/d/:dataset/*?");
  return (
    <aside id={SIDEBAR} className="sidebar" popover="auto" onClick={closeAfterLink}>
      <div className="sidebar-note">
        <Icon name="seal" size={24} />
        <div>
          <strong>groundseal</strong>
          <small className="faint truncate">{workspace.name}</small>
        </div>
      </div>
      <nav aria-label="Views">
        <Item href={links.inbox()} icon="inbox" label="Inbox" isExact />
        {datasets.map((dataset) => (
          <Fragment key={dataset}>
            <a className="sidebar-dataset" href={links.pipeline(dataset)}>
              <span className="truncate">{dataset}</span>
            </a>
            {(datasets.length <= MOST_UNFOLDED || dataset === inView?.dataset) &&
              VIEWS.map(([label, icon, link]) => (
                <Item
                  key={label}
                  href={link(dataset)}
                  icon={icon}
                  label={label}
                  isExact={link === links.pipeline}
                />
              ))}
          </Fragment>
        ))}
      </nav>
      <footer className="sidebar-note" title={signer ?? cannotSign?.message}>
        <Icon name="key" />
        <div>
          <small className="faint">{signer ? "Signing as" : "No key to sign with"}</small>
          <div className="truncate">{signer ?? "Read only"}</div>
        </div>
      </footer>
    </aside>
  );
}

interface ItemProps {
  href: string;
  icon: IconName;
  label: string;
  isExact: boolean;
}

function Item({ href, icon, label, isExact }: ItemProps): ReactNode {
  const here = `#${usePath()[0]}`;
  const isCurrent = here === href || (!isExact && here.startsWith(`${href}/`));
  return (
    <a href={href} aria-current={isCurrent ? "page" : undefined}>
      <Icon name={icon} />
      {label}
    </a>
  );
}
