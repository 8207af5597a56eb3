#!/usr/bin/env bats
# Saved profiles: those of earlier releases open whole, and today's keep all that they should.

load helpers

# All that a saved profile holds, in words that do not depend on the release.
contents() {
    local how
    for how in '--by comm' --no-kernel --no-inline '--granularity line' '--granularity file' \
        '--granularity dso' '--by tid' '--weight samples' '--weight period'; do
        echo "# $how"
        # shellcheck disable=SC2086 # an option and its value
        "$PROGRAM" -i "$1" $how -f folded 2>/dev/null | md5sum
    done
    "$PROGRAM" -i "$1" --report info -f json 2>/dev/null | jq -c '{samples, weight, unit, event,
        duration_seconds, lost_events}, (.threads[] | {name, pid, tid, samples, weight}), (.health[] | {name, samples})'
}

@test "every profile that a release saved opens whole" {
    local file count=0
    for file in "$TESTDATA"/saved/*/*.pb.gz; do
        contents "$file" | diff - "${file%.pb.gz}.answer"
        count=$((count + 1))
    done
    ((count >= 7))
}
