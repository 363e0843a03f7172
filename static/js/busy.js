// A button that starts some seconds of work says so, in the words of its `data-busy`.

let restore = () => {};

document.addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (defaultPrevented || !submitter?.dataset.busy || submitter.ariaBusy) return;
  const label = [...submitter.childNodes];
  // At another width, a second tap could land on the next button.
  submitter.style.width = `${submitter.offsetWidth}px`;
  Object.assign(submitter, { textContent: submitter.dataset.busy, ariaBusy: "true" });
  restore = () => {
    submitter.replaceChildren(...label);
    submitter.ariaBusy = null;
    submitter.style.width = "";
  };
});

addEventListener("pageshow", () => restore()); // Back brings the page as it was left
