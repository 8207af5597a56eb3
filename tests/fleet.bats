#!/usr/bin/env bats
# scripts/fleet, against a real sshd on loopback. Each "host" is a key that starts in its own directory.

load helpers

setup_file() {
    [[ -x /usr/sbin/sshd ]] && command -v parallel >/dev/null || return 0
    cd "$BATS_FILE_TMPDIR" || return
    ((EUID)) || mkdir -p /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f host_key
    for host in one two chatty slow empty; do
        mkdir $host
        ssh-keygen -q -t ed25519 -N '' -f $host.key
        case $host in
        chatty) first='echo Welcome' ;;
        slow) first='sleep 3' ;;
        *) first=true ;;
        esac
        echo "restrict,command=\"cd $PWD/$host; $first; sh -c \\\"\$SSH_ORIGINAL_COMMAND\\\"\" $(<$host.key.pub)" >>authorized
        printf 'Host %s\n IdentityFile %s\n' $host "$PWD/$host.key" >>ssh_config
        [[ $host == empty ]] || perf_text "$host|work|main" "idle|wait" >"$host/it's a \$profile.txt"
    done
    for _ in {1..20}; do
        port=$((20000 + RANDOM % 10000))
        /usr/sbin/sshd -f /dev/null -h "$PWD/host_key" -E "$PWD/log" -o "ListenAddress=127.0.0.1:$port" \
            -o "PidFile=$PWD/pid" -o "AuthorizedKeysFile=$PWD/authorized" -o StrictModes=no \
            -o PasswordAuthentication=no -o KbdInteractiveAuthentication=no 3>&-
        for _ in {1..20}; do [[ -s pid ]] || sleep 0.1; done
        [[ ! -s pid ]] || break
    done
    echo "[127.0.0.1]:$port $(<host_key.pub)" >known_hosts
    printf 'Host *\n HostName 127.0.0.1\n Port %s\n IdentitiesOnly yes\n UserKnownHostsFile %s\n' \
        "$port" "$PWD/known_hosts" >>ssh_config
}

teardown_file() {
    [[ ! -s $BATS_FILE_TMPDIR/pid ]] || kill "$(<"$BATS_FILE_TMPDIR/pid")"
}

fleet() {
    [[ -e $BATS_FILE_TMPDIR/ssh_config ]] || skip "sshd or GNU parallel is not installed"
    run --separate-stderr env HOME="$PWD" PERF_CALL_GRAPH="$PROGRAM" "$ROOT/scripts/fleet" --tries 1 \
        --ssh-option "-F$BATS_FILE_TMPDIR/ssh_config" --remote-program "$PROGRAM" -i "it's a \$prof*" "$@"
}

@test "each host reduces its recording, and the results merge" {
    printf '\xef\xbb\xbfone\r\n# a comment\r\n\r\ntwo' >hosts
    fleet --hosts hosts -H one -- --by comm -f folded
    expect_output 'idle;wait 2' 'one;main;work 1' 'two;main;work 1'
}

@test "--by input shows the hosts, and --keep saves each one's profile" {
    fleet -H one,two --keep kept -- --by input -f folded wait
    expect_output 'one;wait 1' 'two;wait 1'
    [[ $(ls kept) == $'one.pb.gz\ntwo.pb.gz' ]]
}

@test "options for the hosts filter there" {
    fleet -H one,two --remote-option=--exe=idle -- -f folded
    expect_output 'wait 2'
    expect_message 'two: perf-call-graph: note: --exe keeps 50.0%'
}

@test "hosts that fail are named, and nothing is reported" {
    fleet -H one,empty,chatty,stranger --keep kept -- -o result
    expect_refusal '3 of 4 hosts failed: empty chatty stranger' 'empty: perf-call-graph: ' 'no file matches' \
        'chatty: what came back is no profile' 'stranger: ' 'Permission denied'
    [[ $(ls kept) == one.pb.gz && ! -e result ]]
    fleet -H slow --timeout 1
    expect_refusal 'slow: no answer within 1 seconds'
}

@test "a host name cannot be an option or a command" {
    fleet -H -oProxyCommand=x && expect_refusal 'is not a host name'
    fleet -H 'one;true' && expect_refusal 'is not a host name'
    fleet && expect_refusal 'name the hosts'
}
