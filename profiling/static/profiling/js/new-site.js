// A new site is most likely in the time zone of whoever adds it.
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
for (const option of document.querySelectorAll("[name=time_zone] option")) {
  if (option.value === timeZone) option.selected = true;
}
