"""A study in this process."""

import os
import webbrowser
from threading import RLock
from typing import Any, Self

from edgewise.client.connection import Json
from edgewise.client.datasets import Data
from edgewise.client.errors import Conflict
from edgewise.client.founding import Strategy, from_bundle, from_table
from edgewise.client.methods import StudyMethods
from edgewise.library.connection import LocalConnection
from edgewise.library.page import PageServer


class Study(StudyMethods):
    """A causal graph with the data as its critic. It needs no server, no database and no account.

    It has the methods of the client's `Session`, with the same results and errors. Threads may share it.

    Parameters
    ----------
    data : a DataFrame, or the path of a file. Without it the study is a drawing.
    name : for the report and the page.
    strategy : how questions are chosen: "guided" by a posterior over graphs, or "ranked" as by Ankan & Textor (2025).
    **specification : fields of the API's `data`, such as `variables`, `filters`, `lags` or `group_by`.

    Examples
    --------
    >>> import edgewise
    >>> study = edgewise.Study(edgewise.simulate("rain -> soil -> growth"))
    >>> study.add("rain", "soil")
    >>> study
    <Study 'Untitled' with 1 edge>
    """

    def __init__(
        self,
        data: "Data | None" = None,
        name: str = "Untitled",
        strategy: Strategy = "guided",
        **specification: Any,
    ) -> None:
        local = LocalConnection()
        self._hold(local, from_table(local, data, name, strategy, specification))

    def _hold(self, local: LocalConnection, view: Json) -> None:
        super().__init__(local, view)
        self._local, self._lock = local, RLock()
        self._page: PageServer | None = None

    def __repr__(self) -> str:
        view = self.view
        return (
            f"<Study {view['name']!r} with {len(view['edges'])} edge{'' if len(view['edges']) == 1 else 's'}>"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def view(self) -> Json:
        """The study as it is now, in the API's form."""
        if self._page:
            self.refresh()
        return self._view

    def refresh(self) -> None:
        with self._lock:
            super().refresh()

    def change(self, method: str, path: str, /, **body: Any) -> None:
        with self._lock:
            super().change(method, path, **body)

    def _send(self, method: str, path: str, /, **body: Any) -> None:
        with self._lock:
            super()._send(method, path, **body)

    def _edit_with_lists(self, **edit: Any) -> Json:
        with self._lock:
            return super()._edit_with_lists(**edit)

    def save(self, path: str | os.PathLike[str], data: bool = True) -> None:
        """Write a bundle, for `edgewise.load` or for a lab's server. It has the history, but not the starts.

        Parameters
        ----------
        path : where to, such as "plots.edgewise.zip".
        data : whether it holds the table.
        """
        self.export("bundle", path, data=data)

    def open(self, browser: bool = True) -> str:
        """Show the study in the page, and give its link. What you do there is in this study at once.

        The page is served on this computer's loopback address until `close`, or until this process ends. The link
        signs one browser in, once; call this again for another.

        Parameters
        ----------
        browser : whether to open the link in your browser.
        """
        with self._lock:
            if not self._page and self._local.jobs.under_way:
                raise Conflict(
                    "job_running", "A search is under way. Wait for it or cancel it, then open the page."
                )
            self._page = self._page or PageServer(self._local.study)
            link = self._page.link()
            self._connection = self._page.connection
        if browser:
            webbrowser.open(link)
        return link

    def close(self) -> None:
        """Stop serving the page. The study goes on here, with all that was done there."""
        with self._lock:
            if self._page:
                self._local.study = self._page.hand_back()
                self._page, self._connection = None, self._local
                self.refresh()


def load(path: str | os.PathLike[str], data: "Data | None" = None) -> Study:
    """Open a bundle that `Study.save` or a lab's server wrote.

    Parameters
    ----------
    path : the bundle.
    data : your copy of the table, for a bundle that has none.
    """
    study, local = Study.__new__(Study), LocalConnection()
    study._hold(local, from_bundle(local, path, data))
    return study
