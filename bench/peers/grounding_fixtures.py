"""Logistic regression and areas under the ROC curve by scikit-learn, on invented data."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

random = np.random.default_rng(0)
features = (random.normal(size=(80, 4)) * [1, 20, 0.1, 1] + [0, 50, -3, 0]).round(3)
features[:, 3] = features[:, 3] > 0.5
standard = (features - features.mean(0)) / features.std(0)
labels = random.random(80) < 1 / (1 + np.exp(0.5 - standard @ [1.5, -1, 0, 0.8]))


def fit(penalty):
    model = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-12).fit(standard, labels)
    weights = model.coef_[0] / features.std(0)
    return {"penalty": penalty, "intercept": model.intercept_[0] - weights @ features.mean(0), "weights": list(weights)}


print(
    json.dumps(
        {
            "features": features.tolist(),
            "labels": labels.tolist(),
            "fits": [fit(0.01), fit(10)],
            # The last column is 0 or 1, so most of its pairs tie.
            "areas": [roc_auc_score(labels, column) for column in features.T],
        }
    )
)
