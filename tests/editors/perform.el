;;; perform.el --- Play the performer, and print what was seen as JSON  -*- lexical-binding: t -*-

(package-initialize)
(require 'petri-mode)

(defvar perform-seen nil)

(defun perform-wait-for (name look)
  (let ((deadline (+ (float-time) 60)) found)
    (while (not (setq found (funcall look)))
      (when (> (float-time) deadline)
        (error "Never saw %s" name))
      (accept-process-output nil 0.005))
    (push (cons name found) perform-seen)))

(defun perform-overlays (kind)
  (seq-filter (lambda (overlay) (eq (overlay-get overlay 'petri) kind))
              (overlays-in (point-min) (point-max))))

(defun perform-lit (face wanted)
  (car (member wanted (mapcar (lambda (overlay)
                                (buffer-substring-no-properties (overlay-start overlay)
                                                                (overlay-end overlay)))
                              (perform-overlays face)))))

(defun perform-press (keys)
  (call-interactively (key-binding (kbd keys))))

(setq petri-program (getenv "PETRICHOR")
      petri-socket (getenv "PETRICHOR_SOCKET")
      create-lockfiles nil)
(find-file (getenv "PIECE"))
;; In batch mode there is no command loop, and so no idle time either.
(run-hooks 'post-command-hook)
(perform-wait-for 'server (lambda () (eglot-managed-p)))
(font-lock-ensure)
(goto-char (point-max))
(push (cons 'keyword (symbol-name (get-text-property (line-beginning-position 0) 'face)))
      perform-seen)
(perform-wait-for 'firing (lambda () (perform-lit 'petri-firing "tick")))
(perform-wait-for 'lens (lambda ()
                          (when-let ((lens (car (perform-overlays 'petri-lens))))
                            (string-trim (overlay-get lens 'after-string)))))

(insert (getenv "BROKEN_LINE") "\n")
(timer-event-handler eglot--change-idle-timer)
(perform-wait-for 'diagnostic
                  (lambda ()
                    (flymake-start)
                    (when-let ((first (car (flymake-diagnostics))))
                      (format "%s: %s"
                              (buffer-substring (flymake-diagnostic-beg first)
                                                (flymake-diagnostic-end first))
                              (flymake-diagnostic-text first)))))
(search-backward "fsat")
(replace-match "fast")
(perform-press "C-c C-c")
(perform-wait-for 'step (lambda () (perform-lit 'petri-step "rim")))
(perform-press "C-c C-k")
(perform-wait-for 'stop (lambda ()
                          (with-current-buffer "*Messages*"
                            (and (string-search "stopped" (buffer-string)) "stopped"))))
(goto-char (point-max))
(insert "\nplay half = s(\n\nplay w = s(\"cp\")")
(perform-press "C-c C-e")
(perform-wait-for 'block (lambda () (perform-lit 'petri-step "cp")))
(perform-press "C-c C-s")
(perform-wait-for 'hush (lambda ()
                          (with-current-buffer "*Messages*"
                            (and (string-search "hushed" (buffer-string)) "hushed"))))
(eglot-shutdown (eglot-current-server) nil 60)
(princ (json-serialize perform-seen))
