// The controls, and the marks on the controller's text and diagram.

const SMALLEST_DIAGRAM = 0.75;
const MILLISECONDS_BETWEEN_SCROLLS = 700;

class Player {
  time = 0;
  agent = 0;
  playing = false;
  scrolledAt = -Infinity;

  constructor(recording, root) {
    this.recording = recording;
    for (const name of ["play", "scrub", "clock", "speed", "follow", "zoom"]) this[name] = root.querySelector(`.${name}`);
    this.panels = [...root.querySelectorAll(".listing, .diagram")];
    this.parts = [...root.querySelectorAll("[data-part]")];
    this.timeline = new Timeline(recording, root.querySelector(".timeline"), (frame) => this.seek(frame));
    if (recording.scene) this.addStages(root.querySelector(".stage"));
    this.play.onclick = () => this.setPlaying(!this.playing);
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber);
    this.follow.onchange = () => this.choose(this.follow.selectedIndex);
    this.play.disabled = false;
    addEventListener("resize", () => this.choose(this.agent));
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.choose(this.agent);
    this.choose(0);
  }

  addStages(canvas) {
    this.stage = new Stage(this.recording, canvas);
    this.paths = [...document.querySelectorAll(".paths")].map((other) => new Stage(this.recording, other));
    this.zoom.checked = this.recording.agents > 500;
    this.zoom.onchange = () => this.show();
    canvas.onclick = (event) => this.choose(this.stage.nearest(event));
  }

  /** Follow this agent, and draw everything anew. */
  choose(agent) {
    this.agent = this.follow.selectedIndex = agent;
    document.querySelectorAll(".diagram svg").forEach(fitDiagram);
    this.timeline.paint(agent);
    this.paths?.forEach((stage, place) => stage.showPaths(agent, place > 0));
    if (this.paths?.length) this.paths[0].canvas.nextElementSibling.replaceChildren(...this.caption());
    this.show();
  }

  caption() {
    const { scene, followed } = this.recording;
    const rings = scene.events.flatMap((name, event) => {
      const ring = Object.assign(document.createElement("b"), { textContent: "○" });
      ring.style.color = eventColour(event);
      return [" · ", ring, ` ${name.replaceAll("_", " ")}`];
    });
    return [followed > 1 ? `Following ${scene.agent} ${this.agent + 1}` : `The ${scene.agent}`, ...rings];
  }

  seek(frame) {
    this.time = Math.min(Math.max(0, Math.floor(frame)), this.recording.frames - 1);
    this.show();
  }

  setPlaying(playing) {
    const last = this.recording.frames - 1;
    this.playing = playing;
    this.play.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    if (!playing) return this.seek(this.time);
    if (this.time >= last) this.time = 0;
    const tick = (before) => (now) => {
      // A tab that was hidden goes on where it left off.
      const seconds = Math.min(0.25, (now - (before ?? now)) / 1000);
      this.time = Math.min(last, this.time + seconds * this.speed.value);
      if (this.time >= last) return this.setPlaying(false);
      this.show();
      this.request = requestAnimationFrame(tick(now));
    };
    this.request = requestAnimationFrame(tick());
  }

  show() {
    const frame = Math.floor(this.time);
    this.scrub.value = frame;
    this.clock.textContent = `cycle ${frame}`;
    this.stage?.show(this.time, this.agent, this.zoom.checked);
    this.timeline.show(frame, this.agent);
    for (const part of this.parts) {
      const activity = this.recording.tracks.activity(frame, Number(part.dataset.part), this.agent) / 100;
      if (activity) {
        part.dataset.firing = activity > 0 ? "decides" : "overruled";
        part.style.setProperty("--strength", Math.abs(activity));
      } else delete part.dataset.firing;
    }
    if (!this.playing || performance.now() - this.scrolledAt > MILLISECONDS_BETWEEN_SCROLLS) {
      this.scrolledAt = performance.now();
      for (const panel of this.panels) reveal(panel, '[data-firing="decides"]');
    }
  }
}

/** Shrink a diagram to its panel, but not until it cannot be read: then the panel scrolls. */
function fitDiagram(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const panel = svg.parentElement;
  const room = { width: panel.clientWidth - 18, height: parseFloat(getComputedStyle(panel).maxHeight) - 20 };
  const fits = [room.width / width, room.height / height];
  const scale = Math.min(1.1, Math.max(SMALLEST_DIAGRAM, fits[0]), fits[1] < SMALLEST_DIAGRAM ? 0.9 : fits[1]);
  Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
}

/** Scroll the panel alone, and never the page. */
function reveal(panel, selector) {
  const part = panel.querySelector(selector)?.getBoundingClientRect();
  if (!part) return;
  const view = panel.getBoundingClientRect();
  const shift = (start, end, size) => {
    const inView = part[start] >= view[start] && part[end] <= view[end];
    return inView ? 0 : part[start] - view[start] - Math.max(0, view[size] - part[size]) / 2;
  };
  panel.scrollBy(shift("left", "right", "width"), shift("top", "bottom", "height"));
}

new Player(await readRecording(), document.querySelector(".player"));
for (const panel of document.querySelectorAll(".raw .diagram")) reveal(panel, '[data-part="0"]');
