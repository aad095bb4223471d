"""S²AG-Vid's losses, term by term as printed, on one clip's maps A[word][frame]."""

from torch.nn.functional import kl_div


def spatial(A, M):
    """Eq. 3 with both weights 1. M maps each noun and verb to its mask in each frame."""
    F = len(A[0])
    terms = [(A[i][f], M[i][f]) for i in M for f in range(F)]
    foreground = sum((1 - (a * m).sum() / a.sum()) ** 2 for a, m in terms) / F
    background = sum(((a * (1 - m)).sum() / a.sum()) ** 2 for a, m in terms) / F
    return foreground + background


def dist(a, b):
    p, q = a / a.sum(), b / b.sum()
    return (kl_div(q.log(), p, reduction="sum") + kl_div(p.log(), q, reduction="sum")) / 2


def syntactic(A, pairs):
    """Eq. 6."""
    F, total = len(A[0]), 0
    for i, j in pairs:
        others = [u for u in range(len(A)) if u not in (i, j)]
        positive = sum(dist(A[i][f], A[j][f]) for f in range(F)) / F
        negative = sum(dist(A[i][f], A[u][f]) for u in others for f in range(F)) / F
        total = total + positive / (positive + negative)
    return total
