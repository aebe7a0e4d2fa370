;;; petri-mode.el --- Live-code music with Petri nets  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (eglot "1.9"))
;; Keywords: languages, multimedia

;;; Commentary:

;; Emacs's side of `petrichor lsp', which does all the work.

;;; Code:

(require 'eglot)

(defgroup petri nil
  "Live-code music with Petri nets."
  :group 'languages)

(defcustom petri-program "petrichor"
  "The petrichor program."
  :type 'string)

(defcustom petri-socket nil
  "The player's socket, where several are running."
  :type '(choice (const :tag "The only player's" nil) file))

(defcustom petri-lights t
  "Whether steps and transitions are lit as they sound."
  :type 'boolean)

(defface petri-step '((t :inherit isearch))
  "A step that is sounding.")

(defface petri-firing '((t :inherit highlight))
  "A transition that is firing.")

(defface petri-lens '((t :inherit shadow :slant italic))
  "What a net does, at the end of its first line.")

(defvar petri-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?/ ". 12" table)
    (modify-syntax-entry ?\n ">" table)
    (modify-syntax-entry ?' "\"" table)
    (dolist (mark '(?+ ?* ?& ?= ?< ?> ?| ?%))
      (modify-syntax-entry mark "." table))
    table))

(defconst petri-font-lock-keywords
  `((,(rx bol (* blank) (group (or (seq "!" (+ alpha)) "#petri")))
     1 font-lock-preprocessor-face)
    (,(rx (or bol "{") (* blank)
          (group (or "use" "let" "play" "mix" "feed" "ring" "sections" "for" "part" "join"
                     "left" "right"))
          (+ blank) (not (any "-:+^" blank)))
     1 font-lock-keyword-face)
    (,(rx symbol-start (group (+ (or word "_"))) "(") 1 font-lock-function-name-face)
    (,(regexp-opt '("if" "then" "else" "and" "or" "not" "in" "as" "on" "overlap" "true" "false")
                  'symbols)
     . font-lock-keyword-face)
    (,(rx (or (seq "-" (* blank) "[") (seq "]" (* blank) "->") "=>" ">>"))
     . font-lock-builtin-face)
    (,(rx "#" (any "a-gA-G") (* (any alnum "#^/"))) . font-lock-constant-face)
    (,(rx (? "#") word-start (+ digit) (? "." (+ digit)) word-end) . font-lock-constant-face)))

(defclass petri-server (eglot-lsp-server) ()
  :documentation "A running `petrichor lsp'.")

(cl-defmethod eglot-initialization-options ((_server petri-server))
  "Say whether lights are wanted."
  (list :lights (if petri-lights t :json-false)))

(defun petri--contact (&rest _)
  "Return the server's class and command line."
  `(petri-server ,petri-program "lsp"
                 ,@(and petri-socket (list "--socket" (expand-file-name petri-socket)))))

(add-to-list 'eglot-server-programs '(petri-mode . petri--contact))

(defvar-local petri--uri nil
  "The buffer's URI, while the server has it.")

(defun petri--buffer (uri)
  "Return the buffer of URI, if there is one."
  (seq-find (lambda (buffer) (equal uri (buffer-local-value 'petri--uri buffer)))
            (buffer-list)))

(defun petri--go-to (position)
  "Move to POSITION, whose column is in UTF-16 units, and return point."
  (goto-char (point-min))
  (forward-line (plist-get position :line))
  (let ((units (plist-get position :character)))
    (while (and (> units 0) (not (eolp)))
      (cl-decf units (if (> (char-after) #xffff) 2 1))
      (forward-char)))
  (point))

(defun petri--redraw (kind items draw)
  "Replace the overlays of KIND with one for each of ITEMS, made by DRAW."
  (save-excursion
    (save-restriction
      (widen)
      (remove-overlays nil nil 'petri kind)
      (seq-doseq (item items)
        (overlay-put (funcall draw item) 'petri kind)))))

(defun petri--light (face ranges)
  "Show FACE on RANGES, and nowhere else."
  (petri--redraw face ranges
                 (lambda (range)
                   (let ((overlay (make-overlay (petri--go-to (plist-get range :start))
                                                (petri--go-to (plist-get range :end)))))
                     (overlay-put overlay 'face face)
                     overlay))))

(cl-defmethod eglot-handle-notification
  ((_server petri-server) (_method (eql petrichor/lights)) &key uri steps firings)
  "In the buffer of URI, light what is sounding now.
STEPS and FIRINGS are ranges."
  (when-let ((buffer (petri--buffer uri)))
    (with-current-buffer buffer
      (petri--light 'petri-step steps)
      (petri--light 'petri-firing firings))))

(defun petri--draw-lens (lens)
  "Return an overlay with the title of LENS at the end of its line."
  (petri--go-to (plist-get (plist-get lens :range) :start))
  (let ((overlay (make-overlay (line-end-position) (line-end-position) nil t t))
        (title (plist-get (plist-get lens :command) :title)))
    (overlay-put overlay 'after-string
                 (propertize (concat "  " title) 'face 'petri-lens 'cursor t))
    overlay))

(cl-defmethod eglot-handle-notification :after
  ((server petri-server) (_method (eql textDocument/publishDiagnostics))
   &key uri &allow-other-keys)
  "Ask SERVER for the code lenses of URI, which Eglot does not show."
  (when-let ((buffer (petri--buffer uri)))
    (jsonrpc-async-request server :textDocument/codeLens `(:textDocument (:uri ,uri))
                           :success-fn (lambda (lenses)
                                         (when (buffer-live-p buffer)
                                           (with-current-buffer buffer
                                             (petri--redraw 'petri-lens lenses
                                                            #'petri--draw-lens)))))))

(defun petri--follow-eglot ()
  "Note the buffer's URI while Eglot manages it, and clear the overlays."
  (setq petri--uri (and (eglot-managed-p) (plist-get (eglot--TextDocumentIdentifier) :uri)))
  (dolist (kind '(petri-step petri-firing petri-lens))
    (petri--redraw kind nil #'ignore)))

(defun petri--send (command)
  "Have the server pass COMMAND to the player, and show the answer."
  (unless petri--uri
    (user-error "The buffer has no server; give it a file and run M-x eglot"))
  (eglot--signal-textDocument/didChange)
  (let ((show (lambda (answer) (message "%s" (plist-get answer :message)))))
    (jsonrpc-async-request (eglot-current-server) :workspace/executeCommand
                           (list :command command
                                 :arguments (vector petri--uri (eglot--pos-to-lsp-position)))
                           :success-fn show :error-fn show)))

(defun petri-evaluate ()
  "Play the buffer, saved or not, in place of the piece that is playing."
  (interactive)
  (petri--send "petrichor.evaluate"))

(defun petri-evaluate-block ()
  "Merge the block at point into the piece that is playing."
  (interactive)
  (petri--send "petrichor.evaluateBlock"))

(defun petri-stop-block ()
  "Silence the voices of the block at point until they are evaluated again."
  (interactive)
  (petri--send "petrichor.stopBlock"))

(defun petri-undo ()
  "Take back the player's last edit.  The buffer stays as it is."
  (interactive)
  (petri--send "petrichor.undo"))

(defun petri-redo ()
  "Make again the edit that `petri-undo' took back."
  (interactive)
  (petri--send "petrichor.redo"))

(defun petri-hush ()
  "Silence the player until the next edit."
  (interactive)
  (petri--send "petrichor.hush"))

(defvar petri-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map (kbd "C-c C-c") #'petri-evaluate)
    (define-key map (kbd "C-c C-e") #'petri-evaluate-block)
    (define-key map (kbd "C-c C-k") #'petri-stop-block)
    (define-key map (kbd "C-c C-u") #'petri-undo)
    (define-key map (kbd "C-c C-r") #'petri-redo)
    (define-key map (kbd "C-c C-s") #'petri-hush)
    map))

;;;###autoload
(define-derived-mode petri-mode prog-mode "Petri"
  "Edit and play Petrichor's pieces."
  (setq-local comment-start "// "
              font-lock-defaults '(petri-font-lock-keywords)
              eglot-send-changes-idle-time 0.05
              ;; Logging every light would take more time than drawing it.
              eglot-events-buffer-size 0)
  (add-hook 'eglot-managed-mode-hook #'petri--follow-eglot nil t)
  (when buffer-file-name
    (eglot-ensure)))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.petri\\'" . petri-mode))

(provide 'petri-mode)
;;; petri-mode.el ends here
