// Tries again once the site answers. Leaving sooner could land on the browser's own error page.

const retry = document.querySelector("#retry");
const isBack = () =>
  fetch("/health", { signal: AbortSignal.timeout?.(10000) }).then((reply) => reply.ok, () => false);

async function waitAndRetry() {
  // Spread out, so that a whole hall does not retry in the same instant.
  const delay = () => retry.dataset.seconds * (500 + 500 * Math.random());
  do await new Promise((resolve) => setTimeout(resolve, delay()));
  while (!(await isBack()));
  if (retry.href) location.replace(retry.href);
  else retry.querySelector("button").click();
}

cancelRefresh(); // from student/basics.js. If either script fails, the page's own refresh retries.
waitAndRetry();
