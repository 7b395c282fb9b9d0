const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="8" fill="#1f6f5c"/><path d="M4.5 8.3 7 10.8l4.5-5.2" fill="none" stroke="#fff" stroke-width="1.8"/></svg>',
);

/** The page is its script and style sheet, whose addresses must carry the token. */
export function pageHtml(token: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>groundseal</title>
    <link rel="icon" href="data:image/svg+xml,${ICON}">
    <link rel="stylesheet" href="/console.css?token=${token}">
    <script type="module" src="/console.js?token=${token}"></script>
  </head>
  <body>
    <div id="root"></div>
    <noscript>The console needs JavaScript.</noscript>
  </body>
</html>
`;
}
