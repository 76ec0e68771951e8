"""Values computed independently of this code, rounded to about six digits."""

CUSTOM_TAPS_LINK = "convolution?kernel=custom&taps=1,0.5&samples=4&prior_var=1&noise_var=0.25"

REFERENCES = {
    "gain": dict(
        mean_estimate=1.4,
        bias_sq=0.36,
        j1=0.36,
        variance=0.24,
        j2=0.24,
        mse=0.6,
        wins_within=1.870829,
    ),
    "gain?gain=1.25": dict(mean_estimate=2, bias_sq=0, variance=1.5, mse=1.5),
    "gain?gain=2": dict(mean_estimate=2.6, bias_sq=0.36, variance=3.84, mse=4.2),
    "gain?truth=4&draw_truth=true": dict(bias=0, bias_sq=0.36, mse=0.6),
    "tradeoff?weight=0": dict(gain=1.25, j1=0, j2=1.5, shrinkage=0),
    "tradeoff?weight=2": dict(gain=0.3125, j1=0.5625, j2=0.09375),
    "tradeoff?weight=10": dict(gain=0.078125, j1=0.878906, j2=0.00585938),
    "tradeoff?weight=inf": dict(gain=0, j1=1, j2=0, shrinkage=1),
    "navigation?weight=0": dict(
        centre=[5, 3], bias_sq=0, variance=1.74849, j1=0, cloud_axes=[2.44701, 1.43675]
    ),
    "navigation": dict(
        centre=[4.59676, 3.43347],
        bias_sq=0.350503,
        variance=0.725632,
        j1=0.388166,
        cloud_axes=[1.42073, 1.15030],
        posterior_axes=[1.86455, 1.28557],
        coverage=0.923162,
    ),
    "navigation?weight=10": dict(
        centre=[4.13371, 3.88895],
        bias_sq=1.54068,
        variance=0.0560227,
        j1=2.30517,
        cloud_axes=[0.411646, 0.297560],
    ),
    "navigation?truth=4,4": dict(coverage=0.963349),
    "navigation?truth=7,1": dict(coverage=0.452663),
    "navigation?truth=8,0": dict(coverage=0.165897),
    "navigation?draw_truth=true": dict(coverage=0.9, centre=[0, 0], bias_sq=0.388166),
    "navigation?weight=0&noise_ratio=9": dict(variance=2.05767, pinv_variance=3.412),
    "navigation?weight=0&beacons=50,0": dict(j1=1.8),
    "navigation?weight=0&beacons=14,24;-6,-16;4.1,4.2": dict(j1=1.8),
    f"{CUSTOM_TAPS_LINK}&prior_length=0&weight=0": dict(j1=0, j2=1.22266),
    f"{CUSTOM_TAPS_LINK}&prior_length=0": dict(j1=0.235797, j2=0.634989),
    f"{CUSTOM_TAPS_LINK}&prior_length=2": dict(j1=0.235438, j2=0.397228),
    "shrinkage": dict(
        bias=-0.75,
        bias_sq=0.5625,
        variance=0.25,
        mse=0.8125,
        sample_mean_mse=1,
        best_shrinkage=0.307692,
        bayes_shrinkage=0.5,
        bayes_risk=0.5,
        posterior_mean_risk=0.5,
        weight=1,
    ),
    "shrinkage?prior_shape=two_point": dict(bayes_shrinkage=0.5, posterior_mean_risk=0.449600),
    "unbiased": dict(
        target=0.135335, unbiased_mse=0.981684, plugin_mse=0.278991, negative_chance=0.432332
    ),
    "stein": dict(mle_risk=10, stein_risk=5.98565, positive_part_risk=5.85735),
    "stein?distance=0": dict(stein_risk=2),
    "fitting?method=knn&neighbours=4": dict(variance=0.025),
    "groups?example=schools": dict(tau_sq=0, pooled_mean=7.68562, pooled_se=16.58053**0.5),
}
