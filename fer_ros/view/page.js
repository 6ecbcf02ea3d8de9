// Polls the server while the page is visible. Whatever it sends is set as text, never as markup.

const PERIOD_MS = 66;
const RETRY_MS = 1000;
const TIMELINE_MS = 60_000;
const LONGEST_GAP_MS = 1000;
const COLOURS = ["#8793a3", "#f0e442", "#56b4e9", "#f0643f", "#9d8df1", "#2fbf8f", "#cc79a7"];

const byId = (id) => document.getElementById(id);
const clone = (id) => byId(id).content.firstElementChild.cloneNode(true);
const colour = (index) => COLOURS[index] ?? `hsl(${index * 137.5} 60% 65%)`;
const title = (person) => person.name || person.face_id;

// By face id. A card outlives its face by one timeline, so a person who returns finds their past.
const cards = new Map();

function showImage(image, url) {
  image.hidden = !url;
  if (!url) image.removeAttribute("src");
  else if (image.src !== url) image.src = url;
}

function showBars(list, probabilities) {
  if (list.children.length !== probabilities.length) {
    list.replaceChildren(...probabilities.map(() => clone("bar")));
  }
  probabilities.forEach(([label, probability], index) => {
    const [name, bar, number] = list.children[index].children;
    name.textContent = label;
    bar.value = probability;
    bar.style.color = colour(index);
    number.textContent = `${Math.round(100 * probability)}%`;
  });
}

function showTimeline(canvas, history, now) {
  const pen = canvas.getContext("2d");
  const column = (time) => Math.round(canvas.width * (1 - (now - time) / TIMELINE_MS));
  pen.clearRect(0, 0, canvas.width, canvas.height);
  history.forEach(({ time, probabilities }, n) => {
    const left = column(time);
    const right = column(Math.min(history[n + 1]?.time ?? now, time + LONGEST_GAP_MS));
    let bottom = canvas.height;
    probabilities.forEach(([, probability], index) => {
      const height = probability * canvas.height;
      bottom -= height;
      pen.fillStyle = colour(index);
      pen.fillRect(left, bottom, right - left, height);
    });
  });
}

function showPerson(person, people, now) {
  const card = cards.get(person.face_id) ?? { element: clone("card"), history: [] };
  cards.set(person.face_id, card);
  card.history = card.history.filter(({ time }) => now - time < TIMELINE_MS);
  card.history.push({ time: now, probabilities: person.probabilities });

  const part = (selector) => card.element.querySelector(selector);
  const [yaw, pitch, roll] = person.angles.map(Math.round);
  const faced = people.find((other) => other.face_id === person.looking_at);
  const intensity = person.probabilities.length ? `, intensity ${person.intensity.toFixed(1)}` : "";
  part("h2").textContent = title(person);
  part(".expression").textContent = person.expression + intensity;
  part(".pose").textContent = `yaw ${yaw}°, pitch ${pitch}°, roll ${roll}°`;
  part(".attention").textContent =
    person.looking_at && `faces ${faced ? title(faced) : person.looking_at}`;
  showImage(part(".avatar"), person.avatar);
  showBars(part(".probabilities"), person.probabilities);
  showTimeline(part("canvas"), card.history, now);
  if (!card.element.isConnected) byId("people").append(card.element);
}

function show({ picture, people }, status) {
  const now = performance.now();
  if (byId("status").textContent !== status) byId("status").textContent = status;
  showImage(byId("picture"), picture);
  for (const person of people) showPerson(person, people, now);
  for (const [id, { element, history }] of cards) {
    const absence = now - history.at(-1).time;
    if (absence > 0) element.remove();
    if (absence > TIMELINE_MS) cards.delete(id);
  }
}

async function poll() {
  try {
    const state = await (await fetch("state", { signal: AbortSignal.timeout(5000) })).json();
    const count = state.people.length;
    const company = count === 1 ? "1 person in view" : `${count || "No"} people in view`;
    show(state, state.picture || count ? company : "Waiting for the camera…");
    return PERIOD_MS;
  } catch {
    show({ picture: null, people: [] }, "fer_ros is not running. Trying again…");
    return RETRY_MS;
  }
}

for (;;) {
  const pause = document.hidden ? RETRY_MS : await poll();
  await new Promise((resume) => setTimeout(resume, pause));
}
