// Training with feedback, at one tap and one request for each guess. The reply to a guess is its
// feedback, and carries the next example, with no group. humanlab_core/steps/train.py makes both.

let sinceGuess = null; // a stopwatch, from a guess until its feedback comes

async function askForGuess(form, picturesLoaded, onGuess) {
  const [trial, question] = [query("#trial"), query("#trial fieldset")];
  query("#keys").hidden = false;
  trial.classList.add("loading");
  await picturesLoaded;
  trial.classList.remove("loading");
  const time = timeQuestions(form.elements.guess_seconds, 1);
  const shownAt = performance.now();
  time(0);
  if (document.activeElement === document.body) question.focus({ preventScroll: true });
  document.onkeydown = (event) => chooseByKey(event, question, shownAt);
  question.onchange = () => {
    time(null);
    sinceGuess = stopwatch();
    onGuess();
  };
}

// Ends once the page has been in view for that long without a break.
function inViewFor(ms) {
  return new Promise((resolve) => {
    let timer;
    document.onvisibilitychange = () => {
      clearTimeout(timer);
      if (!document.hidden) timer = setTimeout(resolve, ms);
    };
    document.onvisibilitychange();
  });
}

// Shows the feedback for its time, and then the next example if there is one. The server learns
// of that only with the next guess, so after a reload it sends a feedback that may be over.
// Gives whether this one was shown now.
async function giveFeedback(form, page) {
  const trial = query("#trial");
  query("#keys").hidden = false;
  const next = Object.assign(document.createElement("div"), { innerHTML: trial.dataset.next ?? "" });
  if (memory.feedback?.page !== page || inPreview()) {
    remember({ feedback: { page, delay: sinceGuess ? (sinceGuess() / 1000).toFixed(3) : "" } });
  }
  sinceGuess = null;
  const isNew = !memory.feedback.isOver;
  if (isNew) {
    if (query("#pictures-loading")) await awaitPictures(form);
    await inViewFor(1000 * trial.dataset.seconds);
    remember({ feedback: { ...memory.feedback, isOver: true } });
  }
  if (trial.dataset.next) {
    trial.replaceChildren(...next.childNodes);
    delete trial.dataset.next;
    query("main").dataset.step = "train";
    query("#not-saved")?.remove();
  } else {
    trial.classList.add("loading"); // or a slow reply would make the last feedback longer
  }
  form.elements.feedback_delay.value = memory.feedback.delay;
  return isNew;
}
