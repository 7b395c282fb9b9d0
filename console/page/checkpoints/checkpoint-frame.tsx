import "./checkpoints.css";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { CheckpointView } from "../../../schemas/console/checkpoints.ts";
import type { ApiError } from "../api.ts";
import { Loaded, Loading, Notice, Page, PlainText } from "../components/index.ts";
import { Outdated } from "./outdated.tsx";
import { Steps } from "./steps.tsx";
import { useHeld, type Held } from "./use-held.ts";

interface Props<View extends CheckpointView> {
  title: string;
  dataset: string;
  read: UseQueryResult<View, ApiError>;
  signature: (held: Held<View>) => ReactNode;
  children: (shown: View) => ReactNode;
}

/** What is to be read on the left, and the signature on the right. */
export function CheckpointFrame<View extends CheckpointView>(props: Props<View>): ReactNode {
  const { title, dataset, read, signature, children } = props;
  const held = useHeld(read);
  return (
    <Page title={title} subtitle={held ? `${dataset}, version ${held.shown.version}` : dataset}>
      <Steps dataset={dataset} />
      <Loaded read={read}>
        {() =>
          held ? (
            <div className="checkpoint">
              <div className="stack">
                <Outdated held={held} />
                {held.shown.rejections.map(({ signer, reason }, at) => (
                  <Notice key={at} tone="warn" title={`Rejected by ${signer}`}>
                    <PlainText text={reason} />
                  </Notice>
                ))}
                {children(held.shown)}
              </div>
              {signature(held)}
            </div>
          ) : (
            <Loading />
          )
        }
      </Loaded>
    </Page>
  );
}
