"""A real Prometheus scrapes `watch --metrics`, and the sample rule fires: prometheus.py FOLDER"""

import json
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

from scratch import TRILIGHT, scratch, wait_for

PROMETHEUS, PROMTOOL = Path(sys.argv[1], "prometheus"), Path(sys.argv[1], "promtool")
RULES = Path(__file__).resolve().parents[2] / "docs" / "trilight.rules.yml"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as held:
        return f"127.0.0.1:{held.getsockname()[1]}"


def fetch(url: str) -> str:
    try:
        return DIRECT.open(url, timeout=5).read().decode()
    except (urllib.error.URLError, ConnectionError):
        return ""


def firing(address: str) -> set[tuple[str, str, str | None]]:
    answer = fetch(f"http://{address}/api/v1/alerts")
    alerts = json.loads(answer)["data"]["alerts"] if answer else []
    labels = [alert["labels"] for alert in alerts if alert["state"] == "firing"]
    return {(each["alertname"], each["server"], each.get("layer")) for each in labels}


with scratch() as box:
    subprocess.run([PROMTOOL, "check", "rules", RULES], check=True)
    box.env["MCP_TIMEOUT"] = "6000"
    servers = {"fine": box.scripted("fine"), "slow": box.scripted("slow", delayMs=3200)}
    servers["dead-key"] = box.scripted(
        "dead-key", answer={"text": "401 Unauthorized: invalid API key", "isError": True}
    )
    box.register(servers | {'a "wrapper"': box.scripted("wrapper", answer={"run": "absent-tool"})})
    (box.home / "rules.yml").write_text(re.sub(r"for: \w+", "for: 0s", RULES.read_text()))
    metrics, web = free_address(), free_address()
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "scrape_configs": [{"job_name": "trilight", "static_configs": [{"targets": [metrics]}]}],
    }
    box.write_json("prometheus.yml", settings)
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=series", f"--web.listen-address={web}"]
    with box.started(TRILIGHT, "watch", "--metrics", metrics), box.started(PROMETHEUS, *flags):
        wanted = {("McpLayerFailing", 'a "wrapper"', "call"), ("McpHandshakeNearLimit", "slow", None)}
        wanted |= {("McpServerAtRisk", "dead-key", None), ("McpServerAtRisk", "slow", None)}
        wait_for(f"exactly these alerts: {wanted}", lambda: firing(web) == wanted)
        subprocess.run([PROMTOOL, "check", "metrics"], input=fetch(f"http://{metrics}/metrics"), text=True, check=True)
    print(f"Prometheus raised exactly {sorted(wanted)}")
