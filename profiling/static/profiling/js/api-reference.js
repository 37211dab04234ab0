const reference = document.getElementById("reference");
SwaggerUIBundle({ domNode: reference, url: reference.dataset.url, defaultModelsExpandDepth: 0 });
