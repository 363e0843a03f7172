// Improves the builder. htmx sends the form in place, so a chosen file outlasts a refusal.
// The server does all the checking, and the form works without this.

const find = (selector) => document.querySelector(selector);
const builder = () => find("#builder");
const inBuilder = (event) => event.target.closest?.("#builder");
const isSave = (event) => event.detail.requestConfig.elt === builder();

function say(text, isProblem = false) {
  Object.assign(find("#builder-status"), { textContent: text, className: isProblem ? "error" : "" });
}

// ---- Fields that follow others

// `values` are what the field would send: none for an empty tick box, and several for menus.
function fill(name, values) {
  builder().querySelectorAll(`[name="${name}"]`).forEach((input, place) => {
    if (input.type === "checkbox") input.checked = Boolean(values[0]);
    else input.value = values[place] ?? "";
  });
}

function applyPreset(name) {
  const { elements, dataset } = builder();
  if (elements.minutes) return; // the server's reply brings the preset's values, or the proposal's
  const changes = JSON.parse(dataset.presets)[elements.shown_preset.value][name];
  for (const [key, values] of Object.entries(changes)) fill(key, values);
  elements.shown_preset.value = name;
}

const editedSinceAsking = new Set();

function applyProposal() {
  for (const [key, values] of Object.entries(JSON.parse(find("#length").dataset.followed))) {
    if (!editedSinceAsking.has(key)) fill(key, values);
  }
  find("#precision").dispatchEvent(new Event("shown"));
}

// A new rule takes the first free place among the tasks, and a renamed one keeps its own.
function offerRule(input) {
  const [before, name] = [input.dataset.name ?? input.defaultValue, input.value].map((text) => text.trim().toUpperCase());
  const menus = [...builder().elements.tasks];
  for (const menu of menus) {
    const option = [...menu.options].findLast((one) => one.text === `Your rule ${before}`);
    if (name) Object.assign(option ?? menu.appendChild(new Option()), { value: name, text: `Your rule ${name}` });
    else option?.remove();
  }
  const free = menus.find((menu) => !menu.value);
  if (name && !before && free) free.value = name;
  input.dataset.name = name;
}

// Only pictures have columns of labels or roles.
function chooseItems(input) {
  if (input.value) input.closest("fieldset").querySelector("[name$=-domain]").value = "pictures";
}

function keepOwnRulesOnly({ target }) {
  if (target.id !== "own-rules-only") return;
  const own = [...builder().querySelectorAll("#rules [name$=-name]")].map((box) => box.value.trim().toUpperCase());
  fill("tasks", own.filter(Boolean));
  fill("rademacher", []);
  builder().elements.tasks[0].dispatchEvent(new Event("input", { bubbles: true }));
}

function fillInConditions({ target }) {
  if (!target.dataset.conditions) return;
  JSON.parse(target.dataset.conditions).forEach((condition, place) => {
    for (const key of ["name", "training", "rounds", "example_order"]) fill(`condition${place}-${key}`, [condition[key]]);
  });
  builder().elements["condition0-name"].dispatchEvent(new Event("input", { bubbles: true }));
}

// ---- Texts with a default. An empty box shows it as its placeholder.

const CONDITIONS_TEXTS = "#conditions textarea";

function followDefaultTexts() {
  for (const key of ["consent", "debrief"]) builder().elements[key].placeholder = find("#length").dataset[key];
}

function followInstructions() {
  const text = builder().elements.instructions.value.trim();
  for (const box of builder().querySelectorAll(CONDITIONS_TEXTS)) {
    box.placeholder = text || "As the study";
    box.nextElementSibling.hidden = !text;
  }
}

function offerToEditDefaults() {
  for (const box of builder().querySelectorAll(`#id_consent, #id_debrief, ${CONDITIONS_TEXTS}`)) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "edit-default", textContent: "Edit this text" });
    button.addEventListener("click", () => {
      box.value = box.placeholder;
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    box.after(button);
  }
}

// ---- Times. She types her own, and the field gets it with the offset that holds on that day.

const twoDigits = (number) => String(number).padStart(2, "0");
const asLocal = (time) => new Date(time - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);

function withOffset(time) {
  const ahead = -time.getTimezoneOffset();
  const [hours, minutes] = [Math.floor(Math.abs(ahead) / 60), Math.abs(ahead) % 60].map(twoDigits);
  return `${asLocal(time)}:00${ahead < 0 ? "-" : "+"}${hours}:${minutes}`;
}

function askInLocalTime(field) {
  const picker = field.cloneNode();
  for (const name of ["name", "value", "data-moment"]) picker.removeAttribute(name);
  Object.assign(picker, { type: "datetime-local", max: "9999-12-31T23:59" });
  const saved = new Date(field.value);
  picker.value = isNaN(saved) ? "" : asLocal(saved);
  // A half-typed time has no value, and must not pass for an empty box.
  const copy = () => (field.value = picker.value ? withOffset(new Date(picker.value)) : picker.validity.badInput ? "half typed" : "");
  picker.oninput = copy;
  picker.onkeyup = () => picker.value || copy();
  field.removeAttribute("id");
  field.type = "hidden";
  const zone = `In your time zone: ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
  field.after(picker, Object.assign(document.createElement("small"), { textContent: zone }));
}

// ---- The estimates. A frozen design's fields are disabled, so htmx would not send them itself.

function addKeys({ detail }) {
  const keys = detail.elt.dataset.keys?.split(" ");
  if (!keys) return;
  if (detail.elt.id === "proposal") editedSinceAsking.clear();
  for (const { name, value, type, checked } of builder().elements) {
    const isOn = checked || !["radio", "checkbox"].includes(type);
    const isOfRow = /^(rule|condition)\d+-/.test(name) && type !== "textarea" && (value || name.endsWith("0-name"));
    if ((keys.includes(name) && isOn) || isOfRow) detail.formData.append(name, value);
  }
}

// ---- Files

function checkFiles(input) {
  const { maxBytes, maxFiles, tooLarge } = input.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooMany = input.files.length > maxFiles && `That is over ${maxFiles} files. Choose fewer.`;
  const problem = bytes > maxBytes ? tooLarge : tooMany;
  input.parentElement.querySelector(".error")?.remove();
  if (problem) {
    input.value = "";
    input.after(Object.assign(document.createElement("small"), { className: "error", role: "alert", textContent: problem }));
  } else if (input.name === "study_file" && input.files.length) {
    builder().requestSubmit();
  }
}

// Taking a file back empties its box, and choosing another undoes that.
function takeBack(input) {
  const { elements } = builder();
  for (const key of ["words", "pictures"]) {
    const [box, tick] = [elements[`${key}_file`], elements[`take_back_${key}`]];
    if (input === tick && tick.checked) box.value = "";
    if (input === box && tick) tick.checked = false;
  }
}

// ---- Wiring

let pause;

function onInput(event) {
  const input = event.target;
  if (!inBuilder(event)) return;
  builder().dataset.unsaved = "";
  editedSinceAsking.add(input.name);
  if (input.name === "preset") applyPreset(input.value);
  if (/^rule\d+-name$/.test(input.name)) offerRule(input);
  if (input.name === "instructions") followInstructions();
  if (/^rule\d+-\w+_column$/.test(input.name)) chooseItems(input);
  if (input.type === "file") checkFiles(input);
  takeBack(input);
  if (input.matches("textarea, #id_title")) return;
  clearTimeout(pause);
  pause = setTimeout(() => document.body.dispatchEvent(new Event("edited")), 250);
}

function onShown() {
  for (const id of ["#own-rules-only", "#comparisons"]) find(id)?.removeAttribute("hidden");
  builder().querySelectorAll("[data-moment][type=text]").forEach(askInLocalTime);
  offerToEditDefaults();
  followInstructions();
  followDefaultTexts();
  find("#precision").dispatchEvent(new Event("shown"));
}

function beforeSave(event) {
  if (isSave(event)) say("Saving…");
}

// Opening, previewing, rehearsing, copying and downloading use the saved design, which is not the one on screen.
function askToSaveFirst(event) {
  const usesDesign = event.target.matches("[data-uses-saved]") && event.submitter?.value !== "closed";
  if (usesDesign && "unsaved" in builder().dataset) {
    event.preventDefault();
    say("Save your changes first.", true);
    find(".save button").focus();
  }
}

// Before htmx acts on a reply: anything but the form or a way on must leave the typing alone.
function onReply(event) {
  const { xhr } = event.detail;
  const signedOut = new URL(xhr.responseURL).searchParams.has("next");
  if (signedOut) {
    event.preventDefault();
    say("You are signed out. Sign in again in another tab, then save here.", true);
  } else if (isSave(event) && xhr.getResponseHeader("HX-Redirect")) {
    delete builder().dataset.unsaved;
  } else if (isSave(event) && xhr.status !== 200) {
    say(`Not saved: the server answered ${xhr.status}. Try again.`, true);
  }
}

const cookieToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
const tokenAtLoad = cookieToken();

// Signing in again renews the token, and the page would still hold the old one.
// Until then the page's own is sent, by which the server tells a new press from a repeat.
function renewToken({ detail }) {
  const token = cookieToken();
  if (token && token !== tokenAtLoad && detail.elt === builder()) detail.formData.set("csrfmiddlewaretoken", token);
}

if (builder()) {
  const on = document.addEventListener.bind(document);
  on("input", onInput);
  on("click", keepOwnRulesOnly);
  on("click", fillInConditions);
  on("submit", askToSaveFirst);
  on("click", (event) => event.target.matches("a") && askToSaveFirst(event));
  on("htmx:configRequest", addKeys);
  on("htmx:configRequest", renewToken);
  on("htmx:afterSwap", ({ target }) => target.id === "proposal" && applyProposal());
  on("htmx:beforeSend", beforeSave);
  on("htmx:beforeOnLoad", onReply);
  on("htmx:sendError", (event) => isSave(event) && say("Not saved: no connection, or a chosen file has changed. Choose it again, and save.", true));
  on("htmx:load", ({ target }) => {
    if (target.id === "length") followDefaultTexts();
    else if (target.matches("body, #builder")) onShown();
  });
  addEventListener("beforeunload", (event) => "unsaved" in builder().dataset && event.preventDefault());
}
