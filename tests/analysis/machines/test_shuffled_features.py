from analysis.export.exporting import export_study
from analysis.simulated import simulate
from humanlab import replay


def test_a_fitted_model_finds_the_feature_that_matters_in_every_draw(make_study, tmp_path):
    design = {"tasks": ["SHJ1"], "rademacher": [], "sizes": [4], "probes": 8}
    study = make_study(rehearsal=True, shuffle_features=True, **design)
    simulate(study, 24, "oracle")
    with (tmp_path / "export.zip").open("wb") as out:
        export_study(study, out, file_type="zip", by="test")
    for source in study.slug, tmp_path / "export.zip":
        for fit in replay(source, "exemplar").details["fits"]:
            assert max(fit["attention"].values()) > 0.7  # a third, if the draws were mixed up
