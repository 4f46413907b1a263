"""Times the betweenness of igraph or NetworKit, and prints the best round's seconds.

Usage: betweenness.py FOLDER THREADS ROUNDS PEER UNDIRECTED WEIGHTED
"""

import os
import sys
import timeit

import numpy

folder, threads, rounds, peer = sys.argv[1:5]
undirected, weighted = (flag == "true" for flag in sys.argv[5:7])
os.chdir(folder)
starts, heads, sources = (numpy.fromfile(name, "i4") for name in ("starts", "neighbours", "sources"))
n = len(starts) - 1
tails = numpy.repeat(numpy.arange(n), numpy.diff(starts))
once = (tails < heads) | (not undirected)
tails, heads, lengths = tails[once], heads[once], numpy.fromfile("lengths")[once]
exact = len(sources) == n
scores = numpy.zeros(0)

if peer == "igraph":
    import igraph

    graph = igraph.Graph(n, numpy.c_[tails, heads].tolist(), directed=not undirected)
    settings = {"weights": lengths.tolist() if weighted else None, "sources": None if exact else sources.tolist()}

    def run():
        global scores
        scores = numpy.array(graph.betweenness(**settings)) * (2 if undirected else 1)

else:
    import networkit

    networkit.setNumberOfThreads(int(threads))
    graph = networkit.Graph(n, weighted=weighted, directed=not undirected)
    graph.addEdges((lengths, (tails.astype("u8"), heads.astype("u8"))))

    def run():
        if exact:
            networkit.centrality.Betweenness(graph).run()
        else:
            networkit.centrality.EstimateBetweenness(graph, len(sources), False, True).run()


print(min(timeit.repeat(run, number=1, repeat=int(rounds))))
scores.tofile("scores")
