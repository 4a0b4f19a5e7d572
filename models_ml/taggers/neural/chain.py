"""A linear-chain CRF over the scores that a network gives each label of each word.

A label sequence y scores s(y) = Σ scores[i, y_i] + Σ transitions[y_i, y_i+1], with the sentence's
boundary before and after it, and has probability exp s(y) / Z among the sequences whose transitions
are all allowed. Partial labels admit a set A of sequences, of probability Σ_{y ∈ A} exp s(y) / Z.

`scores` is (sentences, longest, labels), padded with any finite numbers, and no sentence is empty.
`admitted` has the same shape, and says which labels each word may have.
"""

import torch
from torch import Tensor, nn


class Chain(nn.Module):
    allowed: Tensor

    def __init__(self, allowed: Tensor) -> None:
        """`allowed[a, b]` says that b may follow a. Its last row and column are the boundary."""
        super().__init__()
        self.register_buffer("allowed", allowed, persistent=False)
        self.transitions = nn.Parameter(torch.zeros(allowed.shape))

    def loss(self, scores: Tensor, lengths: Tensor, admitted: Tensor) -> Tensor:
        """Summed over the sentences. One whose labels admit no sequence teaches nothing."""
        found = self.log_probability(scores, lengths, admitted)
        return -found.masked_fill(found.isinf(), 0).sum().float()

    def log_probability(self, scores: Tensor, lengths: Tensor, admitted: Tensor) -> Tensor:
        """For each sentence, of all the admitted sequences together."""
        both = torch.cat([scores.masked_fill(~admitted, -torch.inf), scores])
        agreeing, everything = self._log_total(both, lengths.repeat(2)).chunk(2)
        return agreeing - everything

    @torch.inference_mode(False)
    def marginals(self, scores: Tensor, lengths: Tensor) -> Tensor:
        """The probability of each label of each word, which is the gradient of log Z."""
        with torch.enable_grad():
            scores = scores.detach().clone().requires_grad_()
            return torch.autograd.grad(self._log_total(scores, lengths.clone()).sum(), scores)[0]

    @torch.no_grad()
    def best(self, scores: Tensor, lengths: Tensor) -> list[list[int]]:
        """The likeliest sequence of each sentence, by Viterbi's algorithm."""
        moves = self.transitions.masked_fill(~self.allowed, -torch.inf)
        running = self._running(scores, lengths)
        best, pointers = moves[-1, :-1] + scores[:, 0], []
        for word in range(1, scores.shape[1]):
            reached, previous = (best[:, :, None] + moves[:-1, :-1]).max(1)
            best = torch.where(running[:, word, None], reached + scores[:, word], best)
            pointers.append(previous)
        path = [(best + moves[:-1, -1]).argmax(1)]
        for word in range(len(pointers), 0, -1):
            previous = pointers[word - 1].gather(1, path[-1][:, None])[:, 0]
            path.append(torch.where(running[:, word], previous, path[-1]))
        rows = torch.stack(path[::-1], 1).tolist()
        return [row[:length] for row, length in zip(rows, lengths.tolist(), strict=True)]

    def _log_total(self, scores: Tensor, lengths: Tensor) -> Tensor:
        """The forward algorithm, rescaled at each word: one matrix product, not a log-sum-exp."""
        moves = self.transitions.double().exp() * self.allowed
        between, running = moves[:-1, :-1], self._running(scores, lengths)
        peaks = scores.detach().amax(2, keepdim=True).nan_to_num(neginf=0).double()
        reaching = moves[-1, :-1].expand(len(scores), -1)
        shares, totals = [], []
        for weights in (scores.double() - peaks).exp().unbind(1):
            forward = reaching * weights
            totals.append(forward.sum(1, keepdim=True))
            shares.append(forward / totals[-1].masked_fill(totals[-1] == 0, 1))
            reaching = shares[-1] @ between
        last = torch.stack(shares, 1)[torch.arange(len(scores)), lengths - 1] @ moves[:-1, -1:]
        factors = torch.cat([torch.cat(totals, 1).masked_fill(~running, 1), last], 1)
        # The logarithm of 0 would have no gradient, even where the loss leaves it out.
        logarithms = factors.masked_fill(factors == 0, 1).log().sum(1)
        total = logarithms + (peaks[:, :, 0] * running).sum(1)
        return total.masked_fill((factors == 0).any(1), -torch.inf)

    @staticmethod
    def _running(scores: Tensor, lengths: Tensor) -> Tensor:
        words = torch.arange(scores.shape[1], device=scores.device)
        return words < lengths.to(scores.device)[:, None]
