// The recording that reports/replay.py packed.

const ARRAYS = { int8: Int8Array, uint8: Uint8Array, uint16: Uint16Array, float32: Float32Array };

/** A function of (frame, row, agent). */
async function unpack({ type, shape: [frames, rows, agents], bytes }) {
  const packed = new Blob([Uint8Array.from(atob(bytes), (sign) => sign.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new ARRAYS[type](await new Response(stream).arrayBuffer());
  const track = (frame, row, agent) => values[(agent * rows + row) * frames + frame];
  return Object.assign(track, { frames, rows, agents });
}

async function readRecording() {
  const recording = JSON.parse(document.getElementById("recording").textContent);
  for (const [name, track] of Object.entries(recording.tracks)) {
    recording.tracks[name] = await unpack(track);
  }
  return recording;
}

/** Whether an event's counter grew in this frame. */
function happens({ tracks: { events } }, frame, event, agent) {
  return events(frame, event, agent) > (frame ? events(frame - 1, event, agent) : 0);
}

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

const EVENT_COLOURS = ["orange", "green", "purple", "gold"];
const eventColour = (event) => colour(EVENT_COLOURS[event % EVENT_COLOURS.length]);

/** A blank context in CSS pixels, as sharp as the screen. */
function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}
