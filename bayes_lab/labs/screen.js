// A lab's picture, readout and caption. One message from the kernel carries each frame.

const positionKey = control => (control.has("index") ? "index" : "value")
// The page reaches a slider's stop by its own arithmetic, so the last digit may differ.
const near = (a, b) => Math.abs(a - b) <= 1e-9 * Math.abs(b) || Math.abs(a - b) < 1e-12

// Unlike a blob's address, this loads with no trip to the browser's other processes.
function dataUrl({ buffer, byteOffset, byteLength }) {
  if (!byteLength) return ""
  const bytes = new Uint8Array(buffer, byteOffset, byteLength), chunk = 8192
  let text = ""
  for (let i = 0; i < byteLength; i += chunk) {
    text += String.fromCharCode.apply(null, bytes.subarray(i, i + chunk))
  }
  return `data:image/${text.startsWith("PNG", 1) ? "png" : "jpeg"};base64,${btoa(text)}`
}

// Frames that were sent ahead hold only until something changes.
function showFramesAhead(model, controls, listen, show) {
  let ahead = []
  listen(model, "msg:custom", (frame, [picture]) => {
    // While one element holds a picture, any other can show it without waiting for it to load.
    const url = dataUrl(picture), loaded = Object.assign(new Image(), { src: url })
    ahead.push({ ...frame, url, loaded })
  })
  listen(model, "change:picture", () => { ahead = [] })
  for (const control of controls) {
    listen(control, `change:${positionKey(control)}`, (_, position) => {
      const frame = ahead.find(f => f.control == control.model_id && near(f.position, position))
      ahead = []
      if (frame) show(frame.url, frame.readout)
    })
  }
}

// Moves that are sent past ipywidgets' queue. Their answers tell how many more there is room for.
class Express {
  trip = Infinity // the least milliseconds from a move to the news that the kernel has begun it
  cost = Infinity // from then until its frame has been drawn and has arrived
  unanswered = 0
  last = -Infinity

  constructor(screen) { this.screen = screen }

  get hasRoom() {
    const since = performance.now() - this.last
    // One move goes now and then to measure the cost, as a single slow frame may have misled us.
    const unknown = this.cost == Infinity || since > Math.max(500, 5 * this.cost)
    if (unknown) return this.unanswered == 0
    return since > this.cost && (this.unanswered + 1) * this.cost < this.trip
  }

  send(control) {
    const sent = (this.last = performance.now()), key = positionKey(control)
    let begun, picture
    const status = ({ content }) => {
      if (content.execution_state == "busy") {
        [begun, picture] = [performance.now(), this.screen.get("picture")]
        this.trip = Math.min(this.trip, begun - sent)
      } else {
        if (picture != this.screen.get("picture")) this.cost = performance.now() - begun
        this.unanswered--
      }
    }
    const update = { method: "update", state: { [key]: control.get(key) }, buffer_paths: [] }
    control.comm?.send(update, { iopub: { status } })
    this.unanswered++
  }
}

// ipywidgets holds a move back until the one before it is answered, so a distant kernel would show
// one frame in each round trip. A drag sends more if there is room, and its last move in any case.
function hurryDrags(model, controls, listen, signal) {
  let express = null, unsent = null
  const press = ({ target }) => { express = target.closest?.(".noUi-target") && new Express(model) }
  const release = () => {
    if (express && unsent) express.send(unsent)
    express = unsent = null
  }
  for (const control of controls) {
    listen(control, `change:${positionKey(control)}`, (_, position, { updated_view }) => {
      if (!express || !updated_view) return // the change is not the drag's
      unsent = express.hasRoom ? null : control
      if (!unsent) express.send(control)
    })
  }
  const actions = { mousedown: press, touchstart: press, mouseup: release, touchend: release }
  for (const [type, action] of Object.entries(actions)) {
    addEventListener(type, action, { capture: true, passive: true, signal })
  }
}

async function render({ model, el }) {
  el.classList.add("bayes-screen")
  el.innerHTML = `<img><div class="bayes-readout"></div>
    <p class="bayes-caption tex2jax_ignore"><span class="bayes-save">Save as</span><em></em></p>`
  const [image, readout] = el.children, [width, height] = model.get("size")
  // With its size stated, the picture holds its place while a frame loads.
  Object.assign(image, { width, height, alt: model.get("caption") })
  el.querySelector("em").textContent = model.get("caption")
  for (const format of model.get("formats")) {
    const button = el.querySelector(".bayes-save").appendChild(document.createElement("button"))
    button.textContent = format.toUpperCase()
    button.onclick = () => model.send({ save: format })
  }
  let shown = {}
  const show = (url, html) => {
    image.hidden = !url
    if (url && url != shown.url) image.src = url
    if (html != shown.html) readout.innerHTML = html
    shown = { url, html }
  }
  const showLatest = () => show(dataUrl(model.get("picture")), model.get("readout"))
  model.on("change", showLatest)
  showLatest()

  const ended = new AbortController(), manager = model.widget_manager
  const listen = (source, event, action) => {
    source.on(event, action)
    ended.signal.addEventListener("abort", () => source.off(event, action))
  }
  const controls = await Promise.all(model.get("controls").map(id => manager.get_model(id)))
  showFramesAhead(model, controls, listen, show)
  hurryDrags(model, controls, listen, ended.signal)
  return () => ended.abort()
}

export default { render }
