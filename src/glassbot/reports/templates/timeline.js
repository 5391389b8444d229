// One agent's decisions, readings and events over the whole replay.

const ACTION_COLOURS = ["pale", "blue", "gold", "purple", "green", "orange", "ink"];

function element(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

function brief(value) {
  return Number.isNaN(value) ? "?" : String(Number.isInteger(value) ? value : +value.toPrecision(3));
}

class Timeline {
  constructor(recording, root, seek) {
    Object.assign(this, { recording, root, seek, tracks: recording.tracks, rows: [] });
    this.decision = element(root, "div", "decision");
    recording.actuators.forEach((actions, actuator) => this.addActuator(actions, actuator));
    recording.inputs.forEach((input, row) => this.addInput(input, row));
    recording.scene?.events.forEach((name, event) => this.addEvent(name, event));
    const longest = Math.max(...this.rows.map(({ name }) => name.length));
    root.style.setProperty("--rows", this.rows.length);
    root.style.setProperty("--names", `${Math.min(18, longest) + 0.5}ch`);
  }

  addRow(name, className, paint, read) {
    const row = element(this.root, "div", `row ${className}`);
    element(row, "span", "", name).title = name;
    const strip = element(row, "div", "strip");
    const seek = (event) => {
      const { left, width } = strip.getBoundingClientRect();
      if (event.buttons) this.seek(((event.clientX - left) / width) * this.recording.frames);
    };
    strip.onpointerdown = strip.onpointermove = seek;
    this.rows.push({ name, paint, read, canvas: element(strip, "canvas"), value: element(row, "span", "value") });
  }

  addActuator(actions, actuator) {
    const { frames, followed } = this.recording;
    const counts = new Map();
    for (let agent = 0; agent < followed; agent++) {
      for (let frame = 0; frame < frames; frame++) {
        const code = this.tracks.actions(frame, actuator, agent);
        counts.set(code, (counts.get(code) ?? 0) + 1);
      }
    }
    const used = [...counts.keys()].filter((code) => code in actions).sort((a, b) => counts.get(b) - counts.get(a));
    const names = new Map(used.map((code, rank) => [code, ACTION_COLOURS[rank % ACTION_COLOURS.length]]));
    if (counts.has(-1)) names.set(-1, "muted");
    const paint = ({ pen, height }, step, agent) => {
      // Rarer actions go on top, so that one cycle of them still shows.
      for (const [code, name] of names) {
        const width = counts.get(code) < 0.03 * frames * followed ? Math.max(step, 1) : step;
        pen.fillStyle = colour(name);
        pen.beginPath();
        for (let frame = 0; frame < frames; frame++) {
          if (this.tracks.actions(frame, actuator, agent) === code) pen.rect(frame * step, 0, width, height);
        }
        pen.fill();
      }
    };
    this.addRow("action", "", paint, () => "");
    const legend = element(this.root, "div", "legend");
    for (const [code, name] of names) {
      element(legend, "span", "", actions[code]?.name ?? "none").style.setProperty("--swatch", `var(--${name})`);
    }
  }

  addInput({ name, low, high }, row) {
    const paint = ({ pen, height }, step, agent) => {
      pen.strokeStyle = colour("muted");
      pen.lineJoin = "round";
      for (let frame = 0, known = false; frame < this.recording.frames; frame++) {
        const share = (this.tracks.readings(frame, row, agent) - low) / (high - low || 1);
        const y = height - 1 - share * (height - 2);
        pen[known ? "lineTo" : "moveTo"](frame * step, y);
        pen.lineTo((frame + 1) * step, y);
        known = !Number.isNaN(share);
      }
      pen.stroke();
    };
    this.addRow(name, "", paint, (frame, agent) => brief(this.tracks.readings(frame, row, agent)));
  }

  addEvent(name, event) {
    const paint = ({ pen, height }, step, agent) => {
      pen.fillStyle = eventColour(event);
      for (let frame = 0; frame < this.recording.frames; frame++) {
        if (happens(this.recording, frame, event, agent)) pen.fillRect(frame * step, 0, 1.5, height);
      }
    };
    this.addRow(name.replaceAll("_", " "), "event", paint, (frame, agent) => brief(this.tracks.events(frame, event, agent)));
  }

  paint(agent) {
    for (const { canvas, paint } of this.rows) paint(blank(canvas), canvas.clientWidth / this.recording.frames, agent);
  }

  show(frame, agent) {
    const commands = this.recording.actuators.map((actions, actuator) => {
      const action = actions[this.tracks.actions(frame, actuator, agent)];
      const value = action?.takesValue ? ` ${brief(this.tracks.values(frame, actuator, agent))}` : "";
      return (action?.name ?? "none") + value;
    });
    this.decision.textContent = commands.join(", ");
    for (const { value, read } of this.rows) value.textContent = read(frame, agent);
    this.root.style.setProperty("--now", `${(100 * (frame + 0.5)) / this.recording.frames}%`);
  }
}
