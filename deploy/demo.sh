#!/bin/sh
# Starts a daemon of its own, streams FILE or simulated pump sensors through the CLI, shows what
# was learned, and leaves nothing behind.
#
#     deploy/demo.sh BIN_DIR [FILE]
set -eu

PATH=$(cd "$1" && pwd):$PATH
file=${2:-}
work=$(mktemp -d)
daemon=

clean_up() {
    if [ -n "$daemon" ] && kill "$daemon" 2>/dev/null; then wait "$daemon"; fi
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' HUP INT PIPE TERM

start_daemon() {
    : >"$work/log"
    shoald --db "$work/demo.db" --listen 127.0.0.1:0 --http off 2>>"$work/log" &
    daemon=$!
    until grep -q 'listening on' "$work/log" || ! kill -0 "$daemon" 2>/dev/null; do
        sleep 0.05
    done
    cat "$work/log"
    SHOAL_SERVER=$(sed -n 's/.*listening on \([^ ]*:[0-9]*\).*/\1/p' "$work/log")
    export SHOAL_SERVER
    [ -n "$SHOAL_SERVER" ]
}

# A pump that moves between four regimes: idle, cruising, full load and a worn bearing.
simulate_pump() {
    awk 'function noisy(mean, spread) { return mean + spread * (rand() + rand() + rand() - 1.5) }
    BEGIN {
        srand(1)
        split("25 48 71 83", temperature); split("5 40 75 38", flow); split("1 4 7 30", vibration)
        print "temperature,flow,vibration"
        for (row = 0; row < 200000; row++) {
            if (row % 500 == 0)
                regime = rand() < 0.05 ? 4 : 1 + int(3 * rand())
            printf "%.2f,%.2f,%.2f\n", noisy(temperature[regime], 4), noisy(flow[regime], 3),
                noisy(vibration[regime], 0.6)
        }
    }'
}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

demo_simulated() {
    cd "$work"
    simulate_pump >simulated-pump.csv
    printf '%s\n' temperature,flow,vibration 25,5,1 70,76,7 82,38,31 60,10,55 >new-readings.csv
    printf '\nA simulated pump has four regimes, which shoal is not told. The last of the new readings fits none.\n'
    show shoal add pump simulated-pump.csv --scale standard
    show shoal centers pump
    show cat new-readings.csv
    show shoal assign pump new-readings.csv --explain
}

demo_file() {
    show shoal add demo "$file"
    show shoal centers demo
    show shoal assign demo "$file" >"$work/assigned"
    head -n 13 "$work/assigned"
}

start_daemon
if [ -n "$file" ]; then demo_file; else demo_simulated; fi
