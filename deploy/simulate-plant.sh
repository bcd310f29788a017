#!/bin/sh
# Writes CSV from a simulated plant of 200 pumps, each idle, cruising or at full load. Now and then
# a temperature probe sends -127.
#
#     deploy/simulate-plant.sh history    500 healthy minutes, up to now
#     deploy/simulate-plant.sh live       a row a second from each, without end; pump 17 has begun
#                                         to shake, and the probe of pump 42 is dead
set -eu

case ${1:-} in
history | live) ;;
*) echo "usage: $0 history|live" >&2 && exit 2 ;;
esac

exec awk -v mode="$1" -v now="$(date +%s)" '
function noise() { return 2 * (rand() + rand() + rand() - 1.5) }

function write_row(time, pump, step,    load, i, value) {
    load = (int(step / 15) + pump) % 3 / 2
    printf "%d,%d", time, pump
    for (i = 1; i <= n; i++) {
        value = (idle[i] + load * (full[i] - idle[i])) * (0.9 + pump / 1000) + spread[i] * noise()
        if (name[i] == "vibration" && pump == 17 && mode == "live")
            value += 2.5
        if (name[i] == "temperature" && (rand() < 0.002 || (pump == 42 && mode == "live")))
            value = -127
        printf ",%.5g", value
    }
    printf "\n"
}

function write_round(time, step,    pump) {
    for (pump = 1; pump <= 200; pump++)
        write_row(time, pump, step)
}

BEGIN {
    srand(1)
    # In degrees C twice, mm/s, Pa, m3/h, 1/min, A and V.
    n = split("temperature bearing vibration pressure flow speed current voltage", name)
    split("32 38 1.2 150000 12 900 6 402", idle)
    split("68 80 3.6 620000 95 2950 31 394", full)
    split("1.2 1.5 0.1 14000 2.5 45 0.8 0.4", spread)
    printf "time,pump"
    for (i = 1; i <= n; i++)
        printf ",%s", name[i]
    printf "\n"

    for (step = 0; mode == "history" && step < 500; step++)
        write_round(now - 60 * (500 - step), step)
    for (step = 0; mode == "live"; step++) {
        write_round(now + step, step)
        fflush()
        if (system("sleep 1") != 0)
            exit
    }
}'
