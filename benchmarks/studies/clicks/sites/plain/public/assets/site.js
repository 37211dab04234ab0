fetch("/partials/events")
  .then((response) => response.text())
  .then((html) => (document.getElementById("events").innerHTML = html));

if (location.pathname.startsWith("/walks/")) {
  fetch("/api/weather")
    .then((response) => response.json())
    .then(({ celsius }) => (document.getElementById("weather").textContent = `${celsius} °C`));
}

setInterval(() => fetch("/session/alive"), 5000);

navigator.serviceWorker.register("/sw.js");
