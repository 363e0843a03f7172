// Runs the study clock, and keeps running totals of the block's time in and out of view.
// questionnaire/steps/study_time.py judges them.

const JITTER_MS = 100; // less study time than this is not worth showing

let clockLeft = null; // gives the milliseconds left, while the clock runs
let leftAtLastCount = 0;
let hiddenFor = null; // a stopwatch, while the page is out of view
let seenSince = null; // while the examples are in view
let ticker;
let onTimeUp;

function countTime() {
  const hidden = hiddenFor?.() ?? 0;
  remember({ hidden: (memory.hidden ?? 0) + hidden });
  if (clockLeft) {
    // By the monotonic clock, since nobody sees a screen that is asleep.
    const seen = seenSince === null ? 0 : performance.now() - seenSince;
    remember({
      seen: memory.seen + Math.min(seen, leftAtLastCount),
      studyHidden: memory.studyHidden + Math.min(hidden, leftAtLastCount),
    });
    leftAtLastCount = Math.max(0, clockLeft());
  }
  hiddenFor = document.hidden ? stopwatch() : null;
  const inView = clockLeft && !document.hidden && query("#examples:not(.loading)");
  seenSince = inView ? performance.now() : null;
}

// What questionnaire/steps/page_report.py reads. What this tab cannot know is left out.
function report(timeOnStep) {
  const milliseconds = {
    step_seconds: timeOnStep,
    hidden_seconds: memory.hidden,
    study_hidden_seconds: memory.studyHidden,
    study_seen_seconds: memory.seen,
    study_left_seconds: memory.left,
  };
  const known = Object.entries(milliseconds).filter(([, time]) => Number.isFinite(time));
  return Object.fromEntries(known.map(([name, time]) => [name, (time / 1000).toFixed(3)]));
}

// `picturesLoaded` is a promise, or null for words. Until it is kept, the time is lost.
function startClock(clock, picturesLoaded, timeUp) {
  countTime();
  remember({ seen: memory.seen ?? 0, left: 0 });
  onTimeUp = timeUp;
  const byServer = Number(clock.dataset.milliseconds);
  // A late reply, or a server whose clock went back, must not give more than the whole time.
  const unused = 1000 * clock.dataset.wholeSeconds - memory.seen - memory.studyHidden;
  if (unused < JITTER_MS) {
    removeExamples();
    ticker = setTimeout(onTimeUp, byServer);
    return;
  }
  if (picturesLoaded) {
    const examples = query("#examples");
    examples.classList.add("loading");
    picturesLoaded.then(() => (examples.classList.remove("loading"), countTime()));
  }
  const elapsed = stopwatch();
  leftAtLastCount = Math.min(byServer, unused);
  const total = leftAtLastCount;
  clockLeft = () => total - elapsed();
  keepAwake();
  tick();
}

function tick() {
  countTime();
  if (!clockLeft) return;
  clearTimeout(ticker);
  const left = leftAtLastCount;
  const seconds = Math.ceil(left / 1000);
  query("#clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (left > 0) ticker = setTimeout(tick, left % 1000 || 1000);
  else onTimeUp();
}

function stopClock() {
  countTime();
  clearTimeout(ticker);
  clockLeft = null;
}

// Before a step is sent, so that a slow server cannot stretch the study time.
function endStudyTime() {
  const wasRunning = Boolean(clockLeft);
  stopClock();
  if (!wasRunning) return;
  remember({ left: leftAtLastCount });
  removeExamples();
}

function removeExamples() {
  query("#examples")?.remove();
  query("#clock").hidden = true;
  query("#time-up").hidden = memory.left > 0;
}
