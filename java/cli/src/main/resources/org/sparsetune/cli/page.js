// Draws each canvas from the Chart record in its data attribute.
for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
  const chart = JSON.parse(canvas.dataset.chart);
  const bars = chart.labels.length > 0;
  const scale = (axis) => ({
    title: { display: true, text: axis.title },
    ...(axis.logarithmic && { type: "logarithmic", ticks: { callback: powersOfTen } }),
  });
  new Chart(canvas, {
    type: bars ? "bar" : "scatter",
    data: {
      labels: chart.labels,
      datasets: chart.series.map((series, i) => ({
        label: series.name,
        data: bars ? series.points.map((point) => point.y) : series.points,
        backgroundColor: chart.colours[i % chart.colours.length],
        borderColor: chart.colours[i % chart.colours.length],
        showLine: chart.joined,
        pointRadius: chart.joined && series.points.length > 40 ? 0 : 3,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: chart.series.length > 1 } },
      scales: { x: scale(chart.x), y: { ...scale(chart.y), ...floor(chart.y, bars, chart.joined) } },
    },
  });
}

// A bar of height one must still show on a logarithmic axis.
function floor(axis, bars, joined) {
  return axis.logarithmic ? (bars ? { min: 0.5 } : {}) : { beginAtZero: bars || joined };
}

function powersOfTen(value) {
  const exponent = Math.round(Math.log10(value));
  if (Math.abs(value / 10 ** exponent - 1) > 1e-9) {
    return null;
  }
  return exponent >= 0 && exponent < 5 ? String(value) : `1e${exponent}`;
}
