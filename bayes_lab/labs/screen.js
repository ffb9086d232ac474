// A lab's picture, readout and caption. One message from the kernel carries each frame.

function render({ model, el }) {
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
  const showPicture = () => {
    const picture = model.get("picture")
    URL.revokeObjectURL(image.src)
    image.hidden = !picture.byteLength
    if (!image.hidden) image.src = URL.createObjectURL(new Blob([picture]))
  }
  const showReadout = () => { readout.innerHTML = model.get("readout") }
  model.on("change:picture", showPicture)
  model.on("change:readout", showReadout)
  showPicture()
  showReadout()
  return () => URL.revokeObjectURL(image.src)
}

export default { render }
