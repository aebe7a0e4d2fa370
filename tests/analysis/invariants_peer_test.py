"""Minimal invariants of random nets, against the extreme rays that 4ti2 finds."""
import json
import random
import shutil
import subprocess
import sys
import unittest

from program import SKIPPED, FolderCase, run

if not shutil.which("4ti2-rays"):
    print("skipped: 4ti2 is not installed")
    sys.exit(SKIPPED)

NETS = 40


def random_net(chance):
    """Gives the net's text and its incidence matrix, a row for each place."""
    places, transitions = chance.randint(2, 12), chance.randint(2, 12)
    weights = chance.choice([[1], [1, 1, 1, 2, 3], [1, 999999937, 999999929]])
    matrix = [[0] * transitions for _ in range(places)]
    lines = [f"p{p} : 0" for p in range(places)]
    for t in range(transitions):
        sides = []
        for sign in (-1, 1):
            arcs = {p: chance.choice(weights)
                    for p in chance.sample(range(places), chance.randint(1, 2))}
            sides.append(" + ".join(f"{weight}*p{p}" for p, weight in arcs.items()))
            for p, weight in arcs.items():
                matrix[p][t] += sign * weight
        lines.append(f"{sides[0]} -[ t{t} ]-> {sides[1]}")
    return "\n".join(lines), matrix


class Peer(FolderCase):
    def rays(self, matrix, prefix):
        self.write("cone.mat", f"{len(matrix)} {len(matrix[0])}\n"
                   + "\n".join(" ".join(map(str, row)) for row in matrix) + "\n")
        subprocess.run(["4ti2-rays", "-q", "-parb", "cone"], cwd=self.folder, check=True,
                       capture_output=True)
        return sorted(sorted((f"{prefix}{i}", int(weight))
                             for i, weight in enumerate(line.split()) if int(weight))
                      for line in (self.folder / "cone.ray").read_text().splitlines()[1:])

    def test_random_nets(self):
        nets = [random_net(random.Random(seed)) for seed in range(NETS)]
        piece = self.write("nets.petri",
                           "\n".join(f"#petri n{i}\n{net[0]}" for i, net in enumerate(nets)))
        reports = json.loads(run("check", piece, "--json", status=1).stdout)["nets"]
        weights = []
        for (text, matrix), report in zip(nets, reports, strict=True):
            for prefix, equations in (("t", matrix), ("p", list(zip(*matrix)))):
                ours = sorted(sorted((name, int(weight)) for name, weight in each.items())
                              for each in report[f"{prefix}_invariants"])
                self.assertEqual(ours, self.rays(equations, prefix), text)
                weights += [weight for each in ours for _, weight in each]
        self.assertGreater(len(weights), 300)
        self.assertGreater(max(weights), 2 ** 64)


if __name__ == "__main__":
    unittest.main()
