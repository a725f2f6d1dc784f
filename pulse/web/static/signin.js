// Moves the secret from the link's fragment into the form, and out of the address bar.
function takeSecret() {
  if (!location.hash.startsWith("#pulse_")) return;
  document.querySelector("[name=key]").value = location.hash.slice(1);
  document.getElementById("needs-link").hidden = true;
  document.getElementById("has-link").hidden = false;
  document.querySelector("button").focus();
  history.replaceState(null, "", location.pathname + location.search);
}

takeSecret();
addEventListener("hashchange", takeSecret);
