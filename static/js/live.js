// Decides when htmx may refresh the region #live. htmx keeps the focus on an element with an id.

const paused = () => document.querySelector("#pause").checked;
const setStale = (stale) => (document.querySelector("#stale").hidden = !stale);

document.addEventListener("htmx:beforeRequest", (event) => {
  if (paused() || document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, pathInfo } = event.detail;
  const pathOf = (address) => new URL(address, location).pathname;
  const signedOut = pathOf(xhr.responseURL) !== pathOf(pathInfo.requestPath);
  // A game or study that is deleted, or closed to this person, is no lost connection.
  if (signedOut || [403, 404].includes(xhr.status)) location.reload();
  // Replacing a button between press and release would swallow the click.
  if (signedOut || paused() || document.querySelector("main:active")) event.detail.shouldSwap = false;
});

// On a phone, tables and wide figures scroll sideways. Their replacements start where they were.
let scrolled = [];
document.addEventListener("htmx:beforeSwap", () => {
  const boxes = document.querySelectorAll(".scroll[id], .plot[id]");
  scrolled = [...boxes].map((box) => [box.id, box.scrollLeft]);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, left] of scrolled) document.getElementById(id)?.scrollTo(left, 0);
});

// A fold that was open is open in its replacement too.
let opened = [];
document.addEventListener("htmx:beforeSwap", () => {
  opened = [...document.querySelectorAll("details[id][open]")].map((fold) => fold.id);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const id of opened) document.getElementById(id)?.toggleAttribute("open", true);
});

// Numbers that have stopped changing must not pass for live ones.
document.addEventListener("htmx:afterRequest", (event) => setStale(!event.detail.successful));
