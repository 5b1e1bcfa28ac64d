"""However the matches are shared out, the report is the same."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import trickrules
from tests.simulation.rulesets import COIN, FAULTY
from trickrules import RandomBot, simulate
from trickrules.cli import main


@pytest.fixture(scope="module")
def game():
    return trickrules.load("cucumber")


@pytest.mark.parametrize(("engine", "matches"), [("python", 60), ("native", 20_000)])
@pytest.mark.parametrize("workers", [2, 5])
def test_workers_change_nothing_and_leave_nothing_running(game, engine, matches, workers):
    before = threading.active_count(), set(multiprocessing.active_children())
    report = simulate(game, matches, seed=3, engine=engine, workers=workers)
    assert report == simulate(game, matches, seed=3, engine="native")
    assert threading.active_count() <= before[0]
    assert set(multiprocessing.active_children()) <= before[1]


def test_an_executor_changes_nothing_and_stays_open(game):
    spawning = multiprocessing.get_context("spawn")
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, spawning)):
        with executor:
            assert simulate(game, 5_000, seed=3, executor=executor) == simulate(game, 5_000, seed=3)
            assert executor.submit(abs, -1).result() == 1


def test_bots_give_one_report_wherever_they_play(game):
    def report(**where):
        return simulate(game, 8, seed=3, bots=[RandomBot() for _ in range(4)], **where)

    with ThreadPoolExecutor(3) as executor:
        assert report() == report(workers=2) == report(executor=executor)


def test_a_numpy_generator_in_a_bot_is_reseeded():
    import numpy

    class Tosser:
        def __init__(self):
            self.generator = numpy.random.default_rng()

        def choose(self, view):
            return view.moves[self.generator.integers(2)]

    first, second = (
        simulate(trickrules.loads(COIN), 200, seed=1, bots=[Tosser()] * 2) for _ in "12"
    )
    assert first == second and first.rounds_per_match.max > 3


def test_bots_that_cannot_reach_a_worker_are_refused(game):
    bot = RandomBot()
    bot.lock = threading.Lock()
    with pytest.raises(TypeError, match="bots must pickle"):
        simulate(game, 8, bots=[bot] * 4, workers=2)


def test_the_failure_is_that_of_the_first_match_to_fail():
    game, lines = trickrules.loads(FAULTY), set()
    for seed in range(6):
        found = set()
        for engine, workers in (("python", 1), ("python", 2), ("native", 1), ("native", 3)):
            with pytest.raises(trickrules.RuleFailure) as caught:
                simulate(game, 10**12, seed=seed, engine=engine, workers=workers)
            found.add(caught.value.line)
        assert len(found) == 1
        lines |= found
    assert len(lines) == 2


@pytest.fixture(scope="module")
def client():
    import dask
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    with (
        # Dask would otherwise knock at a dead worker's door for half a minute.
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_command_runs_on_a_scheduler(client, capsys):
    call = ["simulate", "cucumber", "-n", "40", "--seed", "3", "--engine", "python"]
    assert main(call) == 0
    alone = capsys.readouterr().out
    before = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert main([*call, "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == alone
    assert client.run(lambda dask_worker: dask_worker.state.executed_count) != before


@pytest.mark.slow
def test_the_report_is_whole_though_a_dask_worker_dies_midway(game, client):
    matches, victim, killed_at = 100_000, min(client.run(os.getpid).values()), []

    def kill_once(done):
        if done > matches // 10 and not killed_at:
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            killed_at.append(done)

    report = simulate(game, matches, seed=3, executor=client, progress=kill_once)
    assert killed_at[0] < matches
    assert report == simulate(game, matches, seed=3)
