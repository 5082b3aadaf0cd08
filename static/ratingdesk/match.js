// The present time is only meant for the present day. The server drops it too; this shows that.

const { date, time, today, now } = document.querySelector("[data-games]").elements;

function followDate() {
  if (now.value) time.value = date.value === today.value ? now.value : "";
}

date.addEventListener("input", followDate);
time.addEventListener("input", () => (now.value = ""));
