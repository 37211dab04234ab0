const PAGES = ["/", "/walks/", "/about.html", "/contact.html", "/offline.html"];
const ASSETS = ["/assets/site.css?v=7", "/assets/site.js?v=7", "/images/logo.png"];

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open("v7").then((cache) => cache.addAll([...PAGES, ...ASSETS])));
});

self.addEventListener("fetch", (event) => {
  event.respondWith(
    caches
      .match(event.request)
      .then((kept) => kept || fetch(event.request))
      .catch(() => caches.match("/offline.html")),
  );
});
