"""A failure gives one message and its exit code, with no hang and no partial output."""

import gzip
import os
import unittest

from program import MPIEXEC, PROGRAM, ProgramTest

PATH_ROWS = "".join(f"{vertex} {vertex + 1} 1\n" for vertex in range(60000))


class Failures(ProgramTest):
    def check_refused(self, name: str, message: str, *flags: str) -> None:
        self.assertIn(message, self.refusal("detect", name, *flags, "-o", "result.json"))
        self.assertIn(message, self.refusal("import", name, *flags, "-o", "out.h5", ranks=3))

    def test_missing_file(self) -> None:
        self.check_refused("absent.txt", "absent.txt")

    def test_bad_row_in_the_last_ranks_share(self) -> None:
        self.check_refused(self.write("g.txt", PATH_ROWS + "5 6 n/a\n"), "g.txt:60001", "--weight", "3")

    def test_truncated_gzip(self) -> None:
        self.check_refused(self.write("g.txt.gz", gzip.compress(PATH_ROWS.encode())[:-2000]), "g.txt.gz")

    def test_truncated_or_damaged_hdf5(self) -> None:
        self.run_program("generate", "er", "--scale", 12, "-o", "g.h5")
        whole = bytearray((self.folder / "g.h5").read_bytes())
        self.check_refused(self.write("short.h5", whole[:len(whole) // 2]), "short.h5")
        whole[len(whole) * 3 // 4] ^= 1
        self.check_refused(self.write("flipped.h5", whole), "flipped.h5")

    def test_graph_without_edges(self) -> None:
        for command in ["eigs", "detect"]:
            self.assertRegex(self.refusal(command, self.write("empty.txt", "")), "empty.txt.*no edges")
            self.assertIn("no edges but loops", self.refusal(command, self.write("g.txt", "1 1\n"), ranks=2))

    def test_output_that_cannot_or_must_not_be_written(self) -> None:
        self.write("g.txt", "1 2\n")
        self.assertIn("absent/r.json", self.refusal("eigs", "g.txt", "-o", "absent/r.json", ranks=2))
        self.assertIn("absent/g.h5", self.refusal("generate", "er", "-o", "absent/g.h5", ranks=2))
        self.assertIn("replace this input", self.refusal("eigs", "g.txt", "-o", "./g.txt"))
        self.assertIn("replace this input", self.refusal("import", "g.txt", "-o", "g.txt"))
        self.assertIn("end the name in", self.refusal("eigs", "g.txt", "-o", "vectors.XLSX"))
        self.assertIn("standard output", self.refusal("eigs", "g.txt", "-o", "-"))
        self.run_program("import", "g.txt", "--shards", 2, "-o", "shards")
        self.assertIn("part of the graph", self.refusal("eigs", "shards/", "-o", "shards/result.h5"))
        self.assertIn("part of the graph", self.refusal("eigs", "shards", "--checkpoint", "shards/saved"))
        self.run_program("info", "shards", "-o", "shards/_result.h5")
        self.assertEqual(self.json("info", "shards", "-o", "beside.h5")["edges"], 1)

    def test_a_text_result_is_not_taken_for_groups(self) -> None:
        self.run_program("generate", "er", "--plant", "12:1", "-o", "g.h5")
        self.run_program("detect", "g.h5", "-o", "known.txt")
        self.assertIn("--format csv", self.refusal("detect", "g.h5", "--exclude", "known.txt"))

    def test_full_standard_output(self) -> None:
        self.write("g.txt", "1 2\n")
        done = self.launch(["sh", "-c", '"$0" info g.txt >/dev/full', PROGRAM], 1)
        self.assertIn("standard output", self.only_message(done))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer cannot start under a limit on memory")
    def test_one_rank_runs_out_of_memory_in_the_middle_of_collective_work(self) -> None:
        self.run_program("generate", "er", "--scale", 18, "-o", "g.h5")
        arguments = [PROGRAM, "eigs", "g.h5", "-k", "1024", "-o", "v.h5"]
        limited = ["sh", "-c", 'ulimit -d 500000 && exec "$@"', "sh"]
        done = self.launch([MPIEXEC, "-n", "1", *arguments, ":", "-n", "1", *limited, *arguments], 1)
        self.assertIn("out of memory", self.only_message(done))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["g.h5"])


if __name__ == "__main__":
    unittest.main()
