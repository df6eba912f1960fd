"""Many single responses fitted to one X, with no pass over the eigenvalues for each component.

On the eigenvectors of X'X, PLS with h components is least squares over the coefficients s·f(λ), where s is X'y and f is
any polynomial of degree below h. One basis of polynomials serves every y, so that the normal equations of all of them
come from one matrix product, and their Cholesky factors give every h at once.
"""

import numpy as np

from plsreport.calc.arrays import Array, Mask

# A response whose normal equations lose more digits than this is left to the kernel.
SAFE_PIVOT = 1e-4


class Polynomials:
    @np.errstate(all="ignore")
    def __init__(self, eigenvalues: Array, probes: Array, count: int) -> None:
        """`probes` (m, eigenvalues) are the rows to predict."""
        basis = np.empty((count, len(eigenvalues)))
        # Orthonormal for a y of pure noise, which keeps the equations of a permuted y well-conditioned.
        relative = eigenvalues / eigenvalues.max()
        values = np.ones(len(eigenvalues))
        for h in range(count):
            for _ in range(2):
                values = values - (basis[:h] @ (values * relative**2)) @ basis[:h]
            basis[h] = values / np.linalg.norm(values * relative)
            values = basis[h] * relative
        self.count = count
        self.pairs = np.concatenate([basis[h:] * basis[h] * eigenvalues for h in range(count)] + [basis])
        self.probes = (basis[:, None] * probes).reshape(-1, len(eigenvalues))

    @np.errstate(all="ignore")
    def steps(self, xy: Array) -> tuple[Array, Mask]:
        """For X'y (eigenvalues, B): what each component adds to each prediction (a, m, B), and which y are safe."""
        count, batch = self.count, xy.shape[1]
        sums = self.pairs @ xy**2
        # Row h is column h of the Cholesky factor, then the h-th score's product with y, then its value at the probes.
        table = np.empty((count, count + 1 + len(self.probes) // count, batch))
        table[:, count], table[:, count + 1 :] = sums[-count:], (self.probes @ xy).reshape(count, -1, batch)
        is_safe, start = np.ones(batch, dtype=bool), 0
        for h in range(count):
            row = table[h, h:]
            row[: count - h] = sums[start : start + count - h]
            row -= np.einsum("jb,jib->ib", table[:h, h], table[:h, h:])
            is_safe &= row[0] > SAFE_PIVOT * sums[start]
            row *= row[0] ** -0.5
            start += count - h
        return table[:, count + 1 :] * table[:, count, None], is_safe
