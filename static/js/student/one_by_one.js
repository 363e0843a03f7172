// Shows a block's questions in turn, and times each. They stay one form, whose hidden fields hold
// the times and the place reached. humanlab_core/steps/classify.py reads it.

// An answered question stays for this long, so the second tap of a double tap lands on it.
const HOLD_MS = 300;
// Nobody sees a question and chooses in less. base.css keeps taps away for as long.
const TOO_SOON_MS = 150;

let countQuestionTime = null; // brings the form's times up to date, while questions are timed

function setField(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Gives a function that starts timing the question at a place, or none for null.
function timeQuestions(field, count) {
  const kept = field.value.split(",");
  const seconds = Array.from({ length: count }, (_, place) => kept[place] ?? "");
  let [running, since] = [null, null];

  function switchTo(place) {
    // By the monotonic clock, since nobody sees a screen that is asleep.
    const now = performance.now();
    if (since !== null) {
      const total = Number(seconds[running]) + (now - since) / 1000;
      // Another tab may have shown this question, for a time that this one cannot know.
      seconds[running] = memory.sawStepStart ? total.toFixed(3) : "";
      setField(field, seconds.join());
    }
    [running, since] = [place, place === null || document.hidden ? null : now];
  }

  countQuestionTime = () => switchTo(running);
  return switchTo;
}

// The letter typed or, where the keyboard has another alphabet, the Latin letter on that key.
const latinLetter = ({ key, code }) => (/^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", ""));

// A group's letter answers, and so do Space and Enter. Arrows only move between the groups.
function chooseByKey(event, question, shownAt) {
  const choices = [...question.querySelectorAll("input")];
  const focused = choices.find((choice) => choice === event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (focused && event.key.startsWith("Arrow")) {
    event.preventDefault();
    return choices.find((choice) => choice !== focused).focus();
  }
  const confirms = event.key === " " || event.key === "Enter";
  const chosen = confirms ? focused : choices.find((choice) => choice.value === latinLetter(event));
  if (!chosen) return;
  event.preventDefault();
  if (!event.repeat && performance.now() - shownAt >= TOO_SOON_MS) chosen.click();
}

async function askInTurn(form, picturesLoaded) {
  const questions = [...form.querySelectorAll("fieldset[data-item]")];
  const [onward, back] = [form.querySelector("button"), form.querySelector("#back")];
  const [turn, count] = [form.querySelector("#turn"), form.querySelector("#count")];
  const cards = [...questions, form.querySelector("#all-answered")];
  const time = timeQuestions(form.elements.answer_seconds, questions.length);
  const reached = form.elements.place;
  let current;
  let shownAt;
  let wentBackAt = -Infinity;
  let hold = null;

  function show(place) {
    clearTimeout(hold);
    [current, shownAt, hold] = [place, performance.now(), null];
    const isEnd = place === questions.length;
    cards.forEach((card, its) => (card.hidden = its !== place));
    count.textContent = isEnd ? "" : count.dataset.text.replace("#", place + 1);
    onward.hidden = !isEnd;
    back.disabled = place === 0;
    time(isEnd ? null : place);
    setField(reached, place);
  }

  function moveTo(place) {
    show(place);
    cards[place].focus({ preventScroll: true });
  }

  function answered() {
    time(null);
    setField(reached, current + 1);
    hold ??= setTimeout(() => moveTo(current + 1), HOLD_MS);
  }

  function goBack() {
    if (performance.now() - wentBackAt < HOLD_MS) return;
    wentBackAt = performance.now();
    moveTo(hold ? current : current - 1); // a held question is the one that slipped
  }

  for (const part of [...cards, onward]) part.hidden = true;
  for (const question of questions) {
    question.tabIndex = -1;
    question.setAttribute("aria-describedby", "count");
  }
  form.classList.add("in-turn");
  await picturesLoaded;
  const unanswered = cards.findIndex((card) => !card.querySelector(":checked"));
  // On a new page the heading has the focus, and keeps it, so that it is read out.
  const start = document.activeElement === document.body ? moveTo : show;
  start(reached.value ? Math.min(reached.value, unanswered) : unanswered);
  turn.hidden = false;
  form.addEventListener("click", (event) => event.target.type === "radio" && answered());
  back.onclick = goBack;
  // Not the form's: a click in the margin takes the focus out of it.
  document.onkeydown = (event) => chooseByKey(event, cards[current], shownAt);
}
