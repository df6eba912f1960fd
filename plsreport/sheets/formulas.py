"""The numbered formulas. Users cite these numbers, so a new formula goes at the end and none is ever moved."""

from dataclasses import dataclass

_TEX = {
    "dimensions": r"X \in \mathbb{R}^{n \times p}, \quad Y \in \mathbb{R}^{n \times q}",
    "decomposition": r"X = T P^{\top} + E, \qquad Y = U Q^{\top} + F",
    "standardize": r"\tilde{x}_{ij} = \frac{x_{ij} - \mu_{x_j}}{\sigma_{x_j}}, \qquad "
    r"\tilde{y}_{ik} = \frac{y_{ik} - \mu_{y_k}}{\sigma_{y_k}}",
    "x_weights": r"w_h = \frac{X_h^{\top} u_h}{u_h^{\top} u_h}, \qquad w_h \leftarrow \frac{w_h}{\lVert w_h \rVert_2}",
    "x_scores": r"t_h = X_h w_h",
    "y_weights": r"c_h = \frac{Y_h^{\top} t_h}{t_h^{\top} t_h}, \qquad c_h \leftarrow \frac{c_h}{\lVert c_h \rVert_2}",
    "y_scores": r"u_h = \frac{Y_h c_h}{c_h^{\top} c_h}",
    "convergence": r"\lVert u_h^{(k)} - u_h^{(k-1)} \rVert_2 < \varepsilon",
    "loadings": r"p_h = \frac{X_h^{\top} t_h}{t_h^{\top} t_h}, \qquad q_h = \frac{Y_h^{\top} t_h}{t_h^{\top} t_h}",
    "deflation": r"X_{h+1} = X_h - t_h p_h^{\top}, \qquad Y_{h+1} = Y_h - t_h q_h^{\top}",
    "matrices": r"W = [w_1, \ldots, w_a], \quad P = [p_1, \ldots, p_a], \quad Q = [q_1, \ldots, q_a]",
    "rotation": r"R = W (P^{\top} W)^{-1}",
    "coefficients": r"B = R Q^{\top}",
    "prediction": r"\hat{Y} = X B + b",
    "vip": r"\mathrm{VIP}_j = \sqrt{\frac{p \sum_{h=1}^{a} \mathrm{SSY}_h \, w_{jh}^2}{\sum_{h=1}^{a} \mathrm{SSY}_h}}",
    "x_variance": r"\mathrm{VarX}_h = \frac{\lVert X_h \rVert_F^2 - \lVert X_{h+1} \rVert_F^2}{\lVert X_1 \rVert_F^2}",
    "y_variance": r"\mathrm{VarY}_h = \frac{\lVert Y_h \rVert_F^2 - \lVert Y_{h+1} \rVert_F^2}{\lVert Y_1 \rVert_F^2}",
    "cumulative_variance": r"\mathrm{CumVarX}_k = \sum_{h=1}^{k} \mathrm{VarX}_h, \qquad "
    r"\mathrm{CumVarY}_k = \sum_{h=1}^{k} \mathrm{VarY}_h",
    "r2": r"R^2 = 1 - \frac{\sum_{i=1}^{n} (y_i - \hat{y}_i)^2}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    "rmse": r"\mathrm{RMSE} = \sqrt{\frac{1}{n} \sum_{i=1}^{n} (y_i - \hat{y}_i)^2}",
    "mae": r"\mathrm{MAE} = \frac{1}{n} \sum_{i=1}^{n} \lvert y_i - \hat{y}_i \rvert",
    "r2_adjusted": r"R_{\mathrm{adj}}^2 = 1 - (1 - R^2) \frac{n - 1}{n - a - 1}",
    "original_scale": r"B_{\mathrm{raw}} = D_x^{-1} B D_y, \qquad b = \mu_y - \mu_x B_{\mathrm{raw}}",
    "bias": r"\mathrm{Bias} = \frac{1}{n} \sum_{i=1}^{n} (\hat{y}_i - y_i)",
    "rmsecv": r"\mathrm{RMSECV} = \sqrt{\frac{\mathrm{PRESS}}{n}}, \qquad "
    r"\mathrm{PRESS} = \sum_{i=1}^{n} (y_i - \hat{y}_{(i)})^2",
    "q2": r"Q^2 = 1 - \frac{\mathrm{PRESS}}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    "pooled_error": r"C_h = \sqrt{\frac{1}{nq} \sum_{i=1}^{n} \sum_{k=1}^{q} e_{ikh}^2}, \qquad "
    r"\mathrm{SE}_h = \sqrt{\frac{1}{nq} \sum_{k=1}^{q} \operatorname{var}_i (e_{ikh})}",
    "one_sigma": r"a = \min \left\{ h : C_h - \mathrm{SE}_h < \min_{l} C_l \right\}",
    "centering": r"\tilde{x}_{ij} = x_{ij} - \mu_{x_j}, \qquad \tilde{y}_{ik} = y_{ik} - \mu_{y_k}",
    "pareto": r"\tilde{x}_{ij} = \frac{x_{ij} - \mu_{x_j}}{\sqrt{\sigma_{x_j}}}, \qquad "
    r"\tilde{y}_{ik} = \frac{y_{ik} - \mu_{y_k}}{\sqrt{\sigma_{y_k}}}",
    "standardized_coefficients": r"\beta_{jk} = (B_{\mathrm{raw}})_{jk} \, \frac{\sigma_{x_j}}{\sigma_{y_k}}",
    "nested_cv": r"Q^2_{\mathrm{nested}} = 1 - \frac{\sum_{f=1}^{K} \sum_{i \in F_f} "
    r"\left( y_i - \hat{y}_{(i)}(a_f) \right)^2}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    "permutation": r"p_{\mathrm{perm}} = \frac{1 + \sum_{m=1}^{M} \mathbf{1} (Q^2_m \geq Q^2)}{M + 1}",
    "jackknife": r"\mathrm{SE}(\hat{\theta}) = \sqrt{\frac{K - 1}{K} \sum_{f=1}^{K} "
    r"\left( \hat{\theta}_{(f)} - \bar{\theta} \right)^2}, \qquad "
    r"\hat{\theta} \pm t_{0.975, K - 1} \, \mathrm{SE}(\hat{\theta})",
    "bootstrap": r"\left[ \hat{\theta}^{*}_{0.025}, \; \hat{\theta}^{*}_{0.975} \right]",
    "t2": r"T_i^2 = \sum_{h=1}^{a} \frac{t_{ih}^2}{s_h^2}, \qquad s_h^2 = \frac{t_h^{\top} t_h}{n - 1}",
    "t2_limit": r"T^2_{\mathrm{train}} = \frac{(n - 1)^2}{n} \, \mathrm{Beta}_{0.95} "
    r"\left( \frac{a}{2}, \frac{n - a - 1}{2} \right), \qquad "
    r"T^2_{\mathrm{new}} = \frac{a (n - 1)}{n - a} \, F_{0.95} (a, n - a)",
    "q_residual": r"Q_i = \sum_{j=1}^{p} \left( \tilde{x}_{ij} - \sum_{h=1}^{a} t_{ih} \, p_{jh} \right)^2",
    "q_limit": r"Q_{\mathrm{lim}} = \frac{\bar{Q}}{\nu} \, \chi^2_{0.95} (\nu), \qquad "
    r"\nu = \frac{2 \bar{Q}^2}{\operatorname{var} (Q_i)}",
    "prediction_interval": r"\hat{y} \pm t_{0.975, n - a - 1} \, s \sqrt{\frac{1 + \ell}{1 + (a + 1) / n}}, \qquad "
    r"\ell = \frac{1}{n} + \frac{T^2}{n - 1}",
    "indicator": r"x_{ic} = I (z_i = c)",
    "correlation": r"r = \frac{\sum_{i=1}^{n} (x_i - \bar{x}) (y_i - \bar{y})}"
    r"{\sqrt{\sum_{i=1}^{n} (x_i - \bar{x})^2 \sum_{i=1}^{n} (y_i - \bar{y})^2}}",
    "cook": r"D_i = \frac{(n - a - 1) \, (y_i - \hat{y}_i)^2}{(a + 1) \sum_{m=1}^{n} (y_m - \hat{y}_m)^2} "
    r"\cdot \frac{\ell_i}{(1 - \ell_i)^2}, \qquad \ell_i = \frac{1}{n} + \frac{T_i^2}{n - 1}",
    "vif": r"\mathrm{VIF}_j = \frac{1}{1 - R_j^2}",
    "q2_h": r"Q_h^2 = 1 - \frac{\mathrm{PRESS}_h}{\mathrm{SS}_{h-1}}, \qquad "
    r"Q^2_{\mathrm{cum}} = 1 - \prod_{l=1}^{h} \frac{\mathrm{PRESS}_l}{\mathrm{SS}_{l-1}}",
    "redundancy": r"\mathrm{Rd}(x_j; t_h) = r^2(x_j, t_h), \qquad "
    r"\mathrm{Rd}(X; t_h) = \frac{1}{p} \sum_{j=1}^{p} \mathrm{Rd}(x_j; t_h)",
    "inner_relation": r"\hat{u}_h = \frac{t_h^{\top} u_h}{t_h^{\top} t_h} \, t_h",
    "ols": r"B_{\mathrm{OLS}} = (X_1^{\top} X_1)^{-1} X_1^{\top} Y_1",
    "snv": r"z_{ij} = \frac{x_{ij} - \bar{x}_i}{s_i}",
    "msc": r"x_{ij} = \alpha_i + \gamma_i m_j + e_{ij}, \qquad z_{ij} = \frac{x_{ij} - \alpha_i}{\gamma_i}",
    "detrend": r"z_{ij} = x_{ij} - (d_{i0} + d_{i1} \lambda_j + d_{i2} \lambda_j^2)",
    "savgol": r"z_{ij} = \sum_{l=-v}^{v} g_l \, x_{i, j + l}",
    "kennard_stone": r"i^{*} = \operatorname{argmax}_{i \notin S} \; \min_{l \in S} \lVert x_i - x_l \rVert_2",
    "sep": r"\mathrm{SEP} = \sqrt{\frac{1}{n - 1} \sum_{i=1}^{n} (\hat{y}_i - y_i - \mathrm{Bias})^2}",
    "slope": r"\mathrm{Slope} = \frac{\sum_{i=1}^{n} (y_i - \bar{y}) \, \hat{y}_i}{\sum_{i=1}^{n} (y_i - \bar{y})^2}",
    "rpd": r"\mathrm{RPD} = \frac{\sigma_y}{\mathrm{SEP}}, \qquad \mathrm{RPIQ} = \frac{\mathrm{IQR}_y}{\mathrm{RMSE}}",
    "selectivity_ratio": r"\mathrm{SR}_j = \frac{r^2(x_j, \hat{y})}{1 - r^2(x_j, \hat{y})}",
}


@dataclass(frozen=True)
class Formula:
    key: str
    number: int
    tex: str


FORMULAS = {key: Formula(key, number, tex) for number, (key, tex) in enumerate(_TEX.items(), start=1)}
BY_NUMBER = {formula.number: formula for formula in FORMULAS.values()}
