/** The chosen session lives in the address, after the #. */

export function linkTo(name) {
  return `#${new URLSearchParams({ session: name })}`;
}

export function chosenSession() {
  return new URLSearchParams(location.hash.slice(1)).get("session");
}
