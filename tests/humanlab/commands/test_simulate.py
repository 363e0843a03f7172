from tests.support.commands import command
from tests.support.postgres import free_port


def test_it_fills_a_rehearsal_both_ways_and_refuses_a_real_study(make_study, live_server):
    make_study("trial", rehearsal=True)
    make_study("real")
    arguments = "--students", 4, "--learner", "oracle"
    assert "4 finished, 0 dropped out" in command("simulate", "trial", *arguments).stdout
    served = command("simulate", "trial", *arguments, "--dropout", 1, "--url", live_server.url)
    assert "0 finished, 4 dropped out" in served.stdout

    refused = command("simulate", "real", *arguments, check=False)
    assert refused.returncode
    assert "rehearsal = true" in refused.stderr
    nobody = f"http://127.0.0.1:{free_port()}"
    stopped = command("simulate", "trial", *arguments, "--url", nobody, check=False)
    assert "did not answer" in stopped.stderr
