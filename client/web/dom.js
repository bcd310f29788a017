/** Makes an element. Strings among the children become text, never markup. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Shows the text, or hides the node if there is none. */
export function say(node, text) {
  node.hidden = !text;
  node.textContent = text ?? "";
}

/** Replaces the children that differ, so that the others keep their focus and selection. */
export function reconcile(parent, children) {
  children.forEach((child, i) => {
    const old = parent.children[i];
    if (!old) parent.append(child);
    else if (old.tagName === "TR" && old.cloneNode().isEqualNode(child.cloneNode())) {
      reconcile(old, [...child.children]);
    } else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild.remove();
}
