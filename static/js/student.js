// Improves the plain forms: sends each step in place and retries, and keeps what was typed. The
// server still owns the step and the time.
//
// Its parts, in student/, are plain scripts that share one scope, since an import's address would
// lack the version that lets browsers keep a file. They only define things. If one is missing,
// the next line throws, and the page stays a plain form.
void [remember, keepAwake, awaitPictures, startClock, askInTurn, askForGuess];

const PATIENCE_MS = 2500; // before telling the student that we are waiting
const GIVE_UP_MS = 20000; // on one attempt, before the next
const REOPENING_MS = 5000; // at most, between a closed study's requests
const REVEAL_MS = 5000; // at most, between a finished student's requests
const LESSON_MS = 2 * 3600 * 1000; // after this long, those requests are ten times rarer
// Longer than any answer may be. The server needs no more of a text to ask for a shorter one, and
// would refuse a huge form unread.
const MOST_CHARACTERS_SENT = 4000;

const inPreview = () => "preview" in query("main").dataset;
const startsClock = (form) => "startsClock" in form.dataset;

// ---- Sending a step

let sending = null; // an AbortController, while a step is on its way
let timeOnStep = null; // a stopwatch, if this page has shown the step from its start

function asSent(fields) {
  const cut = ([name, text]) => [name, text.trim().slice(0, MOST_CHARACTERS_SENT)];
  return new URLSearchParams(Object.entries(fields).map(cut));
}

async function send(form) {
  if (sending) return;
  if (inPreview()) return form.submit();
  const { signal } = (sending = new AbortController());
  endStudyTime();
  if (startsClock(form)) {
    remember({ seen: memory.seen ?? 0 });
    keepAwake(); // here, since WebKit allows it only just after a tap
  }
  const draft = typedIn(form);
  const body = asSent({ ...draft, ...report(timeOnStep?.()) });
  // What is sent cannot change between attempts, so it must not look as if it could.
  for (const control of form.elements) control.disabled = true;
  const status = query("#status");
  const explain = () => (status.textContent = signal.aborted ? "" : status.dataset.waiting);
  const patience = setTimeout(explain, PATIENCE_MS);
  for (let attempt = 1; !signal.aborted; attempt++) {
    remember({ draft, sent: true });
    const headers = { "X-Step-Attempt": attempt };
    const main = await fetchPage(form.action, { method: "POST", body, headers }, signal);
    if (main) {
      clearTimeout(patience);
      const refused = main.querySelector("#refused");
      // A study that has closed may open again, and then an answer is still wanted.
      const unsaved = main.querySelector("#send-again");
      if (refused) delete draft.wrong_tries; // the new page has the new count
      if (!unsaved) remember({ draft: refused ? draft : null, sent: false });
      // Any other step than the next was begun in another tab or on another device.
      const isNext = main.querySelector("[name=step]")?.value === String(Number(draft.step ?? -1) + 1);
      if (!refused) timeOnStep = isNext ? stopwatch() : null;
      return replacePage(main);
    }
    explain();
    // Spread out, so that a whole hall does not retry in the same instant.
    const backOff = pause(Math.min(attempt, 4) * (500 + 500 * Math.random()));
    await Promise.race([backOff, new Promise((resolve) => (window.ononline = resolve))]);
  }
}

// "No, thank you" takes back an "I agree" that is still on its way.
function takeBackConsent(decline) {
  sending?.abort();
  // After a reload, the ticket that was sent is not the one that this page came with.
  if (decline.elements.ticket) decline.elements.ticket.value = query("#step").elements.ticket.value;
  remember({ draft: null, sent: false });
}

// Gives the next page's <main>, or nothing where the reply is not one of our steps.
async function fetchPage(address, options, cancelled) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), GIVE_UP_MS);
  if (cancelled) cancelled.onabort = () => abort.abort();
  try {
    const reply = await fetch(address, { ...options, signal: abort.signal });
    if (reply.status >= 500) return null;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    return page.querySelector("main[data-step]");
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function replacePage(main) {
  sending = countQuestionTime = document.onkeydown = null;
  query("main").replaceWith(main);
  scrollTo(0, 0);
  const start = query("main [aria-invalid], #verdict") ?? query("h1");
  if (start.matches("h1")) start.tabIndex = -1;
  start.focus();
  setUp();
}

// ---- What was typed and not yet sent

function restoreDraft(form) {
  for (const [name, value] of Object.entries(memory.draft ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
}

// A page that goes out of view may never come back, so the server keeps its taps for the next.
function leaveTapsWithServer() {
  if (inPreview() || !query("fieldset[data-item] :checked")) return;
  const form = query("#step");
  const { step, ...taps } = sending ? memory.draft : typedIn(form);
  navigator.sendBeacon(form.action, asSent({ ...taps, draft_of_step: step }));
}

// ---- A closed study

async function awaitOpening() {
  // After a reload only this tab knows of an answer that came too late.
  const isOwn = memory.step?.startsWith(`${location.pathname} `);
  if (memory.sent && isOwn) query("#unsaved")?.removeAttribute("hidden");
  timeOnStep = null;
  for (;;) {
    await pause(REOPENING_MS * (0.5 + Math.random() / 2));
    const main = document.hidden ? null : await fetchPage(location.href);
    if (!main) continue;
    const isRevealed = main.querySelector("#late") && !query("#late");
    if (main.dataset.step !== "closed" || isRevealed) return replacePage(main);
  }
}

// ---- Waiting for the reveal

async function awaitReveal(address) {
  const waited = stopwatch();
  for (;;) {
    const longest = waited() < LESSON_MS ? REVEAL_MS : 10 * REVEAL_MS;
    const woken = new Promise((resolve) => (document.onvisibilitychange = resolve));
    await Promise.race([pause(longest * (0.8 + Math.random() / 5)), woken]);
    if (document.hidden) continue;
    const reply = await fetch(address, { signal: AbortSignal.timeout?.(GIVE_UP_MS) }).catch(() => null);
    if (reply?.status === 404) return; // the study has been deleted
    if ((await reply?.text().catch(() => null)) !== "yes") continue;
    const main = await fetchPage(location.href);
    if (main) return replacePage(main);
  }
}

// ---- Each page

function setUp() {
  const { address, part, step } = query("main").dataset;
  const moved = address && address !== location.pathname + location.search;
  if (moved && step !== "result" && !inPreview()) history.replaceState(null, "", address);
  // A refused code is the reply to a form, so Back would show the browser's "send again?" page.
  if (query("#code[aria-invalid]")) history.replaceState(null, "", location.href);
  for (const each of document.querySelectorAll("[data-without-script]")) each.hidden = true;
  if (!query("#clock")) allowSleep();
  const waiting = query("[data-reveal-address]");
  if (step === "closed") awaitOpening();
  else if (waiting) awaitReveal(waiting.dataset.revealAddress);
  else if (query("#step")) setUpStep(query("#step"), part);
}

function pageOf({ elements: { step, turn, consent } }) {
  return `${location.pathname}${location.search} ${step?.value} ${turn?.value} ${consent?.value}`;
}

function setUpStep(form, part) {
  const block = `${location.pathname} ${part}`;
  if (memory.block !== block || inPreview()) {
    remember({ block, hidden: 0, studyHidden: 0, seen: null, left: null, pictureSize: null });
  }
  if (document.images.length && !startsClock(form)) holdPictureSize();
  if (query("[data-brisk] #verdict")) goOnFromFeedback(form);
  else setUpForm(form);
}

async function goOnFromFeedback(form) {
  const wasShownNow = await giveFeedback(form, pageOf(form));
  const wasLast = Boolean(query("#verdict"));
  timeOnStep = wasShownNow && !wasLast ? stopwatch() : null;
  setUpForm(form);
  if (wasLast) send(form);
}

function setUpForm(form) {
  const step = pageOf(form);
  // A consent form is kept only while it is on its way: its ticket stands for one person.
  const isStale = memory.step !== step || (form.elements.ticket && !memory.sent);
  if (isStale || inPreview()) remember({ step, draft: null, sent: false, sawStepStart: Boolean(timeOnStep) });
  restoreDraft(form);

  form.oninput = () => remember({ draft: typedIn(form) });
  form.onsubmit = (event) => (event.preventDefault(), send(form));
  form.onkeydown = nextFieldOnEnter;
  const clock = query("#clock");
  if (memory.sent && !clock && !startsClock(form)) send(form);
  const picturesLoaded = !sending && query("#pictures-loading") ? awaitPictures(form) : null;
  if (clock) startClock(clock, picturesLoaded, () => send(form));
  if (form.elements.answer_seconds) askInTurn(form, picturesLoaded);
  if (!sending && query("[data-brisk] fieldset")) askForGuess(form, picturesLoaded, () => send(form));
  countTime();
}

function nextFieldOnEnter(event) {
  if (event.key !== "Enter" || event.isComposing || event.target.type !== "text") return;
  const fields = [...event.currentTarget.querySelectorAll("input:not([type=hidden]):enabled, textarea")];
  const next = fields[fields.indexOf(event.target) + 1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

document.addEventListener("submit", ({ target }) => {
  if (target.elements.decline) takeBackConsent(target);
});
document.addEventListener("visibilitychange", () => {
  countQuestionTime?.();
  if (document.hidden) {
    allowSleep();
    leaveTapsWithServer();
  } else if (clockLeft) keepAwake();
  tick();
});
addEventListener("pagehide", () => {
  countQuestionTime?.();
  if (!document.hidden) leaveTapsWithServer();
  // The browser's page cache must never hold the examples, or an old step.
  stopClock();
  query("#examples")?.remove();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

setUp();

// Where this script runs, it takes over from the page's own timers.
query("#examples-timer")?.remove();
cancelRefresh();
