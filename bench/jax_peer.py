"""The same model in JAX, as a peer for `rotor bench`. Prints G cell updates a second."""

import argparse
import statistics
import time
from typing import Any

import jax
import jax.numpy as jnp

State = tuple[Any, Any]  # E and R
A, B, KK, M1, M2, EPSILON, D = 0.1, 0.1, 8.0, 0.07, 0.3, 0.01, 5e-5


def time_step(n: int) -> float:
    highest_r = KK * (B + 1) ** 2 / 4
    return 0.95 * min(1 / (4 * D * n * n + highest_r + KK), 1 / (EPSILON + highest_r * M1 / M2))


def step(state: State) -> State:
    e, r = state
    n = e.shape[0]
    dt = time_step(n)
    ghosts = jnp.pad(e, 1, mode="reflect")
    neighbours = (ghosts[1:-1, :-2] + ghosts[1:-1, 2:]) + (ghosts[:-2, 1:-1] + ghosts[2:, 1:-1])
    e = e + D * dt * n * n * (neighbours - 4 * e)
    e = e - dt * (KK * e * (e - A) * (e - 1) + e * r)
    return e, r + dt * (EPSILON + M1 * r / (e + M2)) * (-r - KK * e * (e - B - 1))


def stepper(steps: int) -> Any:
    return jax.jit(lambda state: jax.lax.fori_loop(0, steps, lambda _, now: step(now), state, unroll=8))


def start(n: int, dtype: str) -> State:
    zeros = jnp.zeros((n, n), dtype)
    return zeros.at[:, n // 2 :].set(1), zeros.at[n // 2 :, :].set(1)


def cells_per_second(n: int, dtype: str) -> float:
    steps = 8 * max(50, min(500, 10**9 // (n * n)))
    advance = stepper(steps)
    state = jax.block_until_ready(advance(start(n, dtype)))
    seconds = []
    for _ in range(5):
        began = time.perf_counter()
        state = jax.block_until_ready(advance(state))
        seconds.append(time.perf_counter() - began)
    return n * n * steps / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[200, 1000, 5000])
    sizes = parser.parse_args().sizes
    jax.config.update("jax_enable_x64", True)

    largest = float(stepper(226)(start(37, "float64"))[0].max())
    if abs(largest - 0.98290337457886212) > 1e-10:
        raise SystemExit(f"this is not cardiacsim's model: Max is {largest}")
    print(f"JAX {jax.__version__} on {jax.devices()[0].device_kind}")
    for dtype in ("float32", "float64"):
        for n in sizes:
            print(f"{dtype} n={n}: {cells_per_second(n, dtype) * 1e-9:.1f}")


if __name__ == "__main__":
    main()
