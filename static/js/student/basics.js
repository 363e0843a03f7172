// What the other parts of the students' script share.

const query = (selector) => document.querySelector(selector);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const typedIn = (form) => Object.fromEntries(new FormData(form));

// The monotonic clock stops while a phone sleeps, and the wall clock can be set back.
function stopwatch() {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - monotonic);
}

// Safari cancels a page's refresh only for another navigation, so one is begun. The server answers
// 204, which leaves the page in place. It waits for the load, or `stop` would stop the pictures too.
function cancelRefresh() {
  const refresh = query("meta[http-equiv=refresh]");
  if (!refresh) return;
  addEventListener("load", () => {
    refresh.remove(); // or an accessibility check would report it
    location.replace("?cancel-refresh");
    window.stop();
  });
}

// What this tab keeps through a reload. Storage throws where cookies are blocked.
let memory = {};
try {
  memory = JSON.parse(sessionStorage.humanlab);
} catch {}

function remember(changes) {
  Object.assign(memory, changes);
  try {
    sessionStorage.humanlab = JSON.stringify(memory);
  } catch {}
}
