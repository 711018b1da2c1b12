let ticks = 0;
setInterval(() => {
  if (++ticks === 1) console.log("ticking");
}, 10);
