// A button ignores a second press that follows at once. The server would count it once too.
// One that starts some seconds of work says so, in the words of its `data-busy`.

const SECOND_PRESS_MS = 3000;

let lastPress = null;
let restore = () => {};

document.addEventListener("submit", (event) => {
  const { submitter, target, timeStamp } = event;
  if (event.defaultPrevented || target.method !== "post") return;
  const pressed = submitter ?? target;
  if (lastPress?.pressed === pressed && timeStamp - lastPress.timeStamp < SECOND_PRESS_MS) {
    event.preventDefault();
    return;
  }
  lastPress = { pressed, timeStamp };
  if (submitter?.dataset.busy && !submitter.ariaBusy) showBusy(submitter);
});

document.addEventListener("input", () => (lastPress = null)); // a changed form is a new press

function showBusy(button) {
  const label = [...button.childNodes];
  // At another width, a second tap could land on the next button.
  button.style.width = `${button.offsetWidth}px`;
  Object.assign(button, { textContent: button.dataset.busy, ariaBusy: "true" });
  restore = () => {
    button.replaceChildren(...label);
    button.ariaBusy = null;
    button.style.width = "";
  };
}

// Back brings the page as it was left.
addEventListener("pageshow", () => {
  lastPress = null;
  restore();
});
