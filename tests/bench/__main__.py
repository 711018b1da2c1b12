"""The command line's speed and size against their targets. `.ci/parts/bench [MEASURE…]` runs this."""

import sys

import floods
import growth
import large_config
import monitor
import observer
import records
import speed

MEASURES = {
    "peers": speed.peers,
    "scaling": speed.scaling,
    "waiting": speed.waiting,
    "contention": speed.contention,
    "observer": observer.overhead,
    "chart": monitor.chart,
    "footprint": monitor.footprint,
    "large-config": large_config.listing,
    "growth": growth.tenfold,
    "records": records.reading,
    "floods": floods.peaks,
}

chosen = sys.argv[1:] or list(MEASURES)
if not set(chosen) <= set(MEASURES):
    sys.exit(f"The measures are: {' '.join(MEASURES)}")
missed = []
for name in chosen:
    for figure in MEASURES[name]():
        print(f"{'    ' if figure.holds else 'MISS'} {figure.label}: {figure.value}", flush=True)
        if not figure.holds:
            missed.append(figure.label.strip())
sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
