// Holds a step back until all its pictures can be shown, and asks again for those that fail.

const SLOW_PICTURES_MS = 8000;

async function awaitPictures(form) {
  const [loading, stuck] = [query("#pictures-loading"), query("#pictures-stuck")];
  const [pictures, button] = [[...document.images], form.querySelector("button")];
  button.disabled = true;
  const offerRetry = (offer) => ([loading.hidden, stuck.hidden] = [offer, !offer]);
  offerRetry(false);
  for (;;) {
    const slow = setTimeout(() => offerRetry(true), SLOW_PICTURES_MS);
    const pressed = new Promise((resolve) => (stuck.querySelector("button").onclick = () => resolve("pressed")));
    const settled = Promise.allSettled(pictures.map((picture) => picture.decode()));
    let outcome = await Promise.race([settled, pressed]);
    clearTimeout(slow);
    if (outcome !== "pressed") {
      if (outcome.every(({ status }) => status === "fulfilled")) break;
      offerRetry(true);
      // A tunnel refuses some pictures when a whole hall asks at once, so the retries are spread out.
      outcome = await Promise.race([pause(1000 + 2000 * Math.random()), pressed]);
    }
    if (!form.isConnected) return;
    if (outcome === "pressed") {
      offerRetry(false);
      window.stop(); // or the retry would queue behind a request that crawls
    }
    for (const picture of pictures.filter((p) => !p.complete || !p.naturalWidth)) {
      picture.src = picture.getAttribute("src");
    }
  }
  loading.hidden = stuck.hidden = true;
  button.disabled = false;
}

// base.css sizes pictures by the window. Size can be what a rule is about, so the size at the
// start of a block holds to its end, even if the window changes.
function holdPictureSize() {
  const sizeByWindow = getComputedStyle(document.body).getPropertyValue("--picture");
  remember({ pictureSize: memory.pictureSize ?? sizeByWindow });
  query("main").style.setProperty("--picture", memory.pictureSize);
}
