"""The page's addresses."""

import io
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from flask import Flask, abort, redirect, request, send_file, send_from_directory, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from plsreport.analysis.demo import DEMO_DATA, DEMO_OPTIONS
from plsreport.bundle.verify.layers import verify
from plsreport.errors import InputError
from plsreport.web import view
from plsreport.web.choices import SETTINGS, Choices
from plsreport.web.jobs import Job, Jobs
from plsreport.web.runs import DOWNLOADS, Runs
from plsreport.web.uploads import MOST_BYTES, Uploads
from plsreport.wording.templating import BUILT_IN
from plsreport.wording.words import FALLBACK, languages

_OWN_ONLY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# A report may have been put in the folder by someone else, so it runs nothing and has no access to this page.
_REPORT_ONLY = "sandbox; default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"


def create_app(uploads: Uploads, jobs: Jobs, runs: Runs) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config |= {"MAX_CONTENT_LENGTH": MOST_BYTES, "MAX_FORM_PARTS": 500_000, "MAX_FORM_MEMORY_SIZE": 50_000_000}
    first_choices: dict[str, Choices] = {}

    def shown(choices: Choices | None = None, error: InputError | None = None, **state: Any) -> str:
        if choices:
            state["form"], unreadable = view.form_of(choices, _lang())
            error = unreadable or error

        def worded(fault: InputError | str) -> str:
            if isinstance(fault, InputError):
                fault.lang = _lang()
            return uploads.without_folders(str(fault))

        return view.page(_lang(), error=error, worded=worded, runs=runs, url=url_for, **state)

    def opened(choices: Choices) -> Reply:
        first_choices[choices.data.id] = choices
        return redirect(url_for("data", upload_id=choices.data.id), 303)

    def listed(name: str) -> str:
        return name if name in runs.names() else abort(404)

    def job_of(job_id: str) -> Job:
        return jobs.by_id.get(job_id) or abort(404)

    @app.get("/")
    def home() -> Reply:
        return shown()

    @app.get("/assets/<any('page.css', 'page.js'):name>")
    def asset(name: str) -> Reply:
        kind = "css" if name.endswith("css") else "javascript"  # Windows may know neither
        return send_from_directory(BUILT_IN / "web", name, mimetype=f"text/{kind}")

    @app.post("/upload")
    def upload() -> Reply:
        if not (file := request.files.get("file")):
            raise InputError("choose_file")
        data = uploads.add(str(file.filename), file.stream)
        if data.path.suffix.lower() == ".zip":
            return shown(verified={"name": data.path.name, "result": verify(data.path, lang=_lang())})
        return opened(Choices(data, view.first_settings(_lang())))

    @app.post("/demo")
    def demo() -> Reply:
        data = uploads.add(DEMO_DATA.name, io.BytesIO(DEMO_DATA.read_bytes()))
        settings = view.first_settings(_lang()) | {"test_size": DEMO_OPTIONS["test_size"]}
        return opened(Choices(data, settings, [str(DEMO_OPTIONS["y"])]))

    @app.route("/data/<upload_id>", methods=["GET", "POST"])
    def data(upload_id: str) -> Reply:
        first = first_choices.get(upload_id) or abort(404)
        if request.method == "GET":
            return shown(first)
        choices = Choices.posted(first.data, request.form, request.files, uploads)
        if "reread" in request.form:
            return opened(choices.afresh())
        return redirect(url_for("job", job_id=jobs.start(choices, runs, _lang()).id), 303)

    @app.get("/job/<job_id>")
    def job(job_id: str) -> Reply:
        found = replace(job_of(job_id))  # a copy, which does not change while the page is written
        result = found.bundle and view.result_of(runs, found.bundle.name, _lang(), found.choices, found.options)
        return shown(found.choices, found.error, job=found, result=result)

    @app.get("/job/<job_id>/progress")
    def progress(job_id: str) -> Reply:
        found = job_of(job_id)
        said = view.words_in(_lang())("job.cancelling" if found.is_cancelled else f"stage.{found.stage}")
        return {"running": found.is_running, "stage": said, "fraction": found.fraction}

    @app.post("/job/<job_id>/cancel")
    def cancel(job_id: str) -> Reply:
        job_of(job_id).is_cancelled = True
        return redirect(url_for("job", job_id=job_id), 303)

    @app.get("/run/<name>")
    def run(name: str) -> Reply:
        return shown(result=view.result_of(runs, listed(name), _lang(), None, {}))

    @app.post("/run/<name>/again")
    def again(name: str) -> Reply:
        saved = runs.open(listed(name), _lang())[0]
        inputs = saved.archive.manifest.files.data
        with saved.archive.open(inputs) as file:
            data = uploads.add(PurePosixPath(inputs).name, file)
        settings = {key: value for key, value in saved.spec.changed().items() if key in SETTINGS}
        return opened(Choices(data, settings | {"transpose": False}, list(saved.spec.y), list(saved.spec.x)))

    @app.get("/run/<name>/report")
    def report(name: str) -> Reply:
        saved = runs.open(listed(name), _lang())[0]
        return saved.archive.read("report.html"), {"Content-Security-Policy": _REPORT_ONLY}

    @app.get(f"/run/<name>/<any({', '.join(DOWNLOADS)}):kind>")
    def download(name: str, kind: str) -> Reply:
        file, content = runs.download(listed(name), kind)
        return send_file(content, as_attachment=True, download_name=file)

    @app.errorhandler(InputError)
    def refused(error: InputError) -> Reply:
        return shown(error=error), 400

    @app.errorhandler(404)
    @app.errorhandler(413)
    def lost(error: HTTPException) -> Reply:
        fault = InputError("upload_too_large", most=MOST_BYTES // 10**6) if error.code == 413 else InputError("gone")
        return shown(error=fault), error.code or 400

    @app.after_request
    def secured(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _OWN_ONLY)
        # The address holds the token, so it goes to no other site.
        response.headers.update({"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"})
        response.headers.update({"Cache-Control": "no-store"})
        return response

    return app


def _lang() -> str:
    wanted = (tag.partition("-")[0].lower() for tag, _ in request.accept_languages)
    return next((lang for lang in wanted if lang in languages()), FALLBACK)
