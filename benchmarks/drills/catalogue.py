from benchmarks.drills import crashes, pooler, shortages, stalls, tunnel

DRILLS = {
    drill.__name__: drill
    for drill in (
        crashes.kill_workers,
        crashes.kill_server,
        crashes.kill_in_mid_round,
        crashes.kill_database,
        crashes.two_servers,
        crashes.frozen_server,
        stalls.stalled,
        stalls.stalled_behind_proxy,
        shortages.full_disk,
        shortages.full_disk_sqlite,
        shortages.no_connections,
        shortages.sqlite_hall,
        pooler.through_pgbouncer,
        tunnel.through_a_tunnel,
        tunnel.kill_tunnel,
    )
}
